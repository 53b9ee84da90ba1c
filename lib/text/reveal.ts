import { classOf, codePointOf, nameOfCharacter } from "./character-names";

/** A stretch of text that a reader could miss or misread. */
export interface Mark {
  kind: "hidden" | "lookalike" | "padding";
  text: string;
  index: number;
}

/** Joined up, a text's segments are the text. */
export type Segment = { kind: "plain"; text: string } | { kind: Mark["kind"]; text: string; label: string };

// Whatever draws nothing, or draws as a space without being one. U+2800 has no such property, but is blank.
const INVISIBLE = String.raw`(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const WORD = String.raw`(?:(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{M}\p{N}._@-])+`;
const BLANKS = String.raw`[ \t\n]{4,}|^[ \t\n]+|[ \t\n]{1,3}$`;
const RUNS = new RegExp(`(${BLANKS})|((?:${INVISIBLE})+)|${WORD}`, "gu");
const RUNS_IN_ASCII = new RegExp(`(${BLANKS})`, "g");
const ANY_INVISIBLE = new RegExp(INVISIBLE, "gu");
const BEYOND_ASCII = /[^ -~\t\n]/;

/** Scripts that are written alongside Latin without spaces, and share no shapes with it. */
const EAST_ASIAN = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}`;
const FOREIGN = String.raw`(?![\p{sc=Latin}\p{sc=Common}${EAST_ASIAN}])[\p{L}\p{Nd}]`;
/** ASCII's letters and digits in another dress: letterlike signs, full-width forms and mathematical alphabets. */
const RESTYLED = String.raw`(?=[\p{L}\p{N}])[\u2100-\u217f\uff10-\uff5a\u{1d400}-\u{1d7ff}]`;
const LOOKALIKES = new RegExp(`(?:${FOREIGN}|${RESTYLED})+`, "gu");

const MAX_NAMES_IN_LABEL = 8;

/** The invisible characters, mixed scripts and padding in a text. A `fragment` has no ends of its own to pad. */
export function* findMarks(text: string, { fragment = false } = {}): Generator<Mark> {
  const runs = text.matchAll(BEYOND_ASCII.test(text) ? RUNS : RUNS_IN_ASCII);
  for (const { 0: run, 1: blank, 2: invisible, index } of runs) {
    if (invisible) {
      yield { kind: "hidden", text: run, index };
    } else if (blank) {
      const atAnEnd = !fragment && (index === 0 || index + run.length === text.length);
      if (isPadding(run, atAnEnd)) yield { kind: "padding", text: run, index };
    } else if (mixesScripts(run)) {
      for (const letters of run.matchAll(LOOKALIKES)) {
        yield { kind: "lookalike", text: letters[0], index: index + letters.index };
      }
    }
  }
}

/** Cuts a text at its marks, and labels them. It takes nothing away: what follows the last mark is plain. */
export function reveal(text: string, { fragment = false, maxMarks = 1000 } = {}): Segment[] {
  const segments: Segment[] = [];
  let [done, marks] = [0, 0];
  for (const { kind, text: run, index } of findMarks(text, { fragment })) {
    if (marks++ >= maxMarks) break;
    if (index > done) segments.push({ kind: "plain", text: text.slice(done, index) });
    segments.push({
      kind,
      text: run,
      label: (kind === "padding" ? describePadding : describeCharacters)(run),
    });
    done = index + run.length;
  }
  if (done < text.length) segments.push({ kind: "plain", text: text.slice(done) });
  return segments;
}

function mixesScripts(word: string): boolean {
  if (!BEYOND_ASCII.test(word)) return false;
  return /\p{sc=Latin}/u.test(word) || (/\p{sc=Cyrillic}/u.test(word) && /\p{sc=Greek}/u.test(word));
}

function describeCharacters(run: string): string {
  const counts = new Map<string, number>();
  for (const character of run) counts.set(character, (counts.get(character) ?? 0) + 1);
  const names = [...counts].map(
    ([character, count], i) =>
      (i < MAX_NAMES_IN_LABEL ? nameOfCharacter : codePointOf)(character) + (count > 1 ? ` ×${count}` : ""),
  );
  return names.join(", ");
}

/** Enough blank space to push what follows out of sight, or any at an end, where it cannot be seen. */
function isPadding(run: string, atAnEnd: boolean): boolean {
  const lines = run.split("\n", 5);
  if (lines.length > 4) return true;
  const width = Math.max(...lines.map((line) => line.replaceAll("\t", "    ").length));
  return lines.length === 1 ? atAnEnd || width >= 24 : width >= 64;
}

function describePadding(run: string): string {
  const lines = run.split("\n").length;
  if (lines > 4) return `${lines - 2} blank lines`;
  const noun = /^\t+$/.test(run) ? "tab" : "space";
  return `${run.length} ${noun}${run.length === 1 ? "" : "s"}`;
}

/** For plain text that cannot carry marks: code points stand for the invisible, and a lookalike gets a tag. */
export function spellOut(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  let [spelled, done] = ["", 0];
  for (const { kind, text: run, index } of findMarks(text)) {
    if (kind === "padding") continue;
    const shown = kind === "hidden" ? [...run].map(codePointOf).join("⟩⟨") : classOf(run);
    spelled += `${text.slice(done, kind === "hidden" ? index : index + run.length)}⟨${shown}⟩`;
    done = index + run.length;
  }
  return spelled + text.slice(done);
}

/** The same JSON, with its invisible characters written as escapes that an editor shows. */
export function escapeInvisible(json: string): string {
  if (!BEYOND_ASCII.test(json)) return json;
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(ANY_INVISIBLE, (character) => character.split("").map(escapeUnit).join(""));
}
