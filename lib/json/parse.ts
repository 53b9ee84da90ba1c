import { isNumber as isNumberText } from "lossless-json";
import { unlessRefused } from "@/lib/problem";
import { Allowance } from "./allowance";
import { MAX_NESTING, refuseJson } from "./faults";
import { type Json, numberFrom, setMember } from "./value";

export { JsonProblem } from "./faults";

/** An integer of no more digits than this is exact as a double. */
const SAFE_DIGITS = 15;

/**
 * Reads JSON without losing a digit, and refuses whatever two readers could take differently: a key
 * given twice, or half a surrogate pair. The built-in parser does the reading, between a look at the
 * text and a look at its result.
 */
export function parseJson(text: string, allowance = new Allowance()): Json {
  const { masked, numbers, members } = survey(text, allowance);
  let membersRead = 0;

  const restore = (value: Json): Json => {
    if (typeof value === "number")
      return value % 1 === 0 ? value : numberFrom(numbers[value - 0.5] as string);
    if (typeof value === "string" && !value.isWellFormed()) refuseJson(text);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      for (let i = 0; i < value.length; i++) value[i] = restore(value[i] as Json);
      return value;
    }
    const object = value as Record<string, Json>;
    for (const key of Object.keys(object)) {
      membersRead++;
      restore(key);
      const member = object[key] as Json;
      const restored = restore(member);
      if (restored !== member) setMember(object, key, restored);
    }
    return object;
  };

  let parsed: Json;
  try {
    parsed = JSON.parse(masked);
  } catch {
    refuseJson(text);
  }
  const value = restore(parsed);
  // Of a key that is given twice, the built-in parser keeps one.
  return membersRead === members ? value : refuseJson(text);
}

/** For text that is still being typed. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    return unlessRefused(error);
  }
}

/**
 * Holds the text to its limits before anything is built, and counts its members. A number that a double
 * might respell is set aside in `numbers`, and masked as its index there plus a half.
 */
function survey(text: string, allowance: Allowance): { masked: string; numbers: string[]; members: number } {
  const numbers: string[] = [];
  let [masked, copied, depth, members, keysAndValues] = ["", 0, 0, 0, 0];

  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '"') {
      at = endOfString(text, at);
    } else if (character === "-" || isDigit(character)) {
      const start = at;
      let plain = character !== "-" || text[at + 1] !== "0";
      for (; continuesNumber(text[at + 1]); at++) plain &&= isDigit(text[at + 1] as string);
      if (!plain || at - start >= SAFE_DIGITS) {
        const digits = text.slice(start, at + 1);
        if (!isNumberText(digits)) refuseJson(text);
        masked += `${text.slice(copied, start)}${numbers.push(digits) - 1}.5`;
        copied = at + 1;
      }
    } else if (character === "[" || character === "{") {
      if (++depth > MAX_NESTING) refuseJson(text);
    } else if (character !== "t" && character !== "f" && character !== "n") {
      if (character === "]" || character === "}") depth--;
      else if (character === ":") members++;
      continue;
    }
    // A key counts as a value until its colon is reached.
    allowance.check(++keysAndValues - members, members + numbers.length);
  }
  allowance.spend(keysAndValues - members, members + numbers.length);
  return { masked: masked + text.slice(copied), numbers, members };
}

const isDigit = (character: string): boolean => character >= "0" && character <= "9";

function continuesNumber(character: string | undefined): boolean {
  return character !== undefined && (isDigit(character) || ".eE+-".includes(character));
}

/** Where the string that opens at `start` closes, or the text's length if it does not. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
