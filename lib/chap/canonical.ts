import { isObject } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import { MAX_DEPTH, MAX_ENVELOPE_BYTES } from "./limits";

/** Anything that is escaped, or may be half a surrogate pair. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what JSON escapes
const NEEDS_CARE = /["\\\0-\x1f\ud800-\udfff]/;
/** Where a call lies in its envelopes: the envelope, its params, and then the call. */
const ARTEFACT_DEPTH = 3;

const settled = new WeakMap<object, string>();

/**
 * RFC 8785 (JCS) as CHAP narrows it: the only numbers are safe integers. Members that are `undefined`
 * are left out. The value itself is at depth 1.
 */
export function canonicalize(value: unknown, depth = 1): string {
  return write(value, depth, Number.POSITIVE_INFINITY);
}

/** The canonical text of a value that has to fit in one chain entry. */
export function canonicalizeWithinLimits(value: unknown, depth = 1): string {
  const text = write(value, depth, MAX_ENVELOPE_BYTES);
  // A UTF-16 unit is at most three bytes, so short text needs no measuring.
  const mayBeTooLong = text.length * 3 > MAX_ENVELOPE_BYTES;
  if (mayBeTooLong && new TextEncoder().encode(text).length > MAX_ENVELOPE_BYTES) throw tooLarge();
  return text;
}

/**
 * The canonical text of an artefact that nothing will change. It is kept, since a call is written into
 * three entries and a digest.
 */
export function settleArtefact(artefact: object): string {
  const text = canonicalizeWithinLimits(artefact, ARTEFACT_DEPTH);
  settled.set(artefact, text);
  return text;
}

export function tooLarge(): Problem {
  return new Problem("too_large", "It is larger than the 1 MiB of a chain entry.");
}

/** Gives up as soon as the text is sure to be longer than `room`. */
function write(value: unknown, depth: number, room: number): string {
  if (depth > MAX_DEPTH) {
    throw new Problem("too_deep", `It nests deeper than the ${MAX_DEPTH} levels of a chain entry.`);
  }
  if (room < (typeof value === "string" ? value.length : 0)) throw tooLarge();
  if (typeof value === "string") return quote(value);
  if (value === null || typeof value === "boolean" || Number.isSafeInteger(value)) return String(value);

  let text = "";
  if (Array.isArray(value)) {
    if (value.length * 2 > room) throw tooLarge();
    for (const item of value) text += (text && ",") + write(item, depth + 1, room - text.length);
    return `[${text}]`;
  }
  if (!isObject(value)) throw new Problem("invalid_input", `Canonical JSON cannot hold ${String(value)}.`);

  const known = depth <= ARTEFACT_DEPTH && settled.get(value);
  if (known) return known;
  // The default order is by UTF-16 code unit, which is the one that JCS asks for.
  for (const key of Object.keys(value).sort()) {
    const member = value[key];
    if (member !== undefined)
      text += `${text && ","}${quote(key)}:${write(member, depth + 1, room - text.length)}`;
  }
  return `{${text}}`;
}

function quote(text: string): string {
  if (!NEEDS_CARE.test(text)) return `"${text}"`;
  if (!text.isWellFormed()) throw new Problem("invalid_input", "A string holds a lone surrogate.");
  return JSON.stringify(text);
}
