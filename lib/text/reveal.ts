import { codePointOf, nameOfCharacter } from "./character-names";

/** A stretch of text, and what a reader could miss about it. Joined up, the segments are the text. */
export type Segment =
  { kind: "plain"; text: string } | { kind: "hidden" | "lookalike" | "padding"; text: string; label: string };

// Whatever draws nothing, or draws as a space without being one. U+2800 has no such property, but is blank.
const INVISIBLE = String.raw`(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`;
const WORD = String.raw`(?:(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{M}\p{N}._@-])+`;
const RUNS = new RegExp(String.raw`((?:${INVISIBLE})+)|([ \t\n]+)|${WORD}`, "gu");
const ANY_INVISIBLE = new RegExp(INVISIBLE, "gu");

/** Scripts that are written alongside Latin without spaces, and share no shapes with it. */
const EAST_ASIAN = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}`;
const FOREIGN_LETTER = String.raw`(?![\p{sc=Latin}\p{sc=Common}${EAST_ASIAN}])\p{L}`;
const FOREIGN_LETTERS = new RegExp(`(?:${FOREIGN_LETTER})+`, "gu");

const MAX_NAMES_IN_LABEL = 8;
/** Past this many marks a page would choke, so the rest are spelled out inside plain text. */
const MAX_MARKS = 1000;

/**
 * Finds the invisible characters, mixed scripts and padding in a text. It takes nothing away. A
 * `fragment` is cut from a longer text, so a space at its end is not padding.
 */
export function reveal(text: string, { fragment = false } = {}): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  const mark = (start: number, segment: Segment): void => {
    if (start > done) segments.push({ kind: "plain", text: text.slice(done, start) });
    segments.push(segment);
    done = start + segment.text.length;
  };

  for (const { 0: run, 1: invisible, 2: blank, index } of text.matchAll(RUNS)) {
    if (segments.length > 2 * MAX_MARKS) break;
    if (invisible) {
      mark(index, { kind: "hidden", text: run, label: describeCharacters(run) });
    } else if (blank) {
      const label = describePadding(run, !fragment && (index === 0 || index + run.length === text.length));
      if (label) mark(index, { kind: "padding", text: run, label });
    } else if (mixesScripts(run)) {
      for (const { 0: letters, index: offset } of run.matchAll(FOREIGN_LETTERS)) {
        if (segments.length > 2 * MAX_MARKS) break;
        mark(index + offset, { kind: "lookalike", text: letters, label: describeCharacters(letters) });
      }
    }
  }
  if (done < text.length) segments.push({ kind: "plain", text: text.slice(done) });
  return segments;
}

function mixesScripts(word: string): boolean {
  if (!/[^!-~]/.test(word)) return false;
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
function describePadding(run: string, atAnEnd: boolean): string | undefined {
  if (run.length < 4 && !atAnEnd) return undefined;
  const lines = run.split("\n");
  if (lines.length > 4) return `${lines.length - 2} blank lines`;
  const width = Math.max(...lines.map((line) => line.replaceAll("\t", "    ").length));
  const unseen = lines.length === 1 ? atAnEnd || width >= 24 : width >= 64;
  if (!unseen) return undefined;
  const noun = /^\t+$/.test(run) ? "tab" : "space";
  return `${run.length} ${noun}${run.length === 1 ? "" : "s"}`;
}

/** For plain text that cannot carry marks: each invisible character gives way to its code point. */
export function spellOut(text: string): string {
  return text.replace(ANY_INVISIBLE, (character) => `⟨${codePointOf(character)}⟩`);
}

/** The same JSON, with its invisible characters written as escapes that an editor shows. */
export function escapeInvisible(json: string): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(ANY_INVISIBLE, (character) => character.split("").map(escapeUnit).join(""));
}
