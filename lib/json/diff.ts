import { align } from "./align";
import type { Path } from "./pointer";
import { isObject, type Json, jsonEquals, memberOf, stringifyJson } from "./value";

/** One value added (no `before`), removed (no `after`) or replaced. */
export interface Change {
  path: Path;
  before?: Json;
  after?: Json;
}

/**
 * What turns `before` into `after`. Each path holds once the changes ahead of it are made, as in a
 * JSON Patch. Objects are walked here because jsondiffpatch drops keys such as `constructor`.
 */
export function diffJson(before: Json, after: Json): Change[] {
  const changes: Change[] = [];

  const compare = (path: Path, old: Json | undefined, next: Json | undefined): void => {
    if (Array.isArray(old) && Array.isArray(next)) {
      if (!jsonEquals(old, next)) compareItems(path, old, next);
    } else if (isObject(old) && isObject(next)) {
      for (const key of new Set([...Object.keys(old), ...Object.keys(next)])) {
        compare([...path, key], memberOf(old, key), memberOf(next, key));
      }
    } else if (!jsonEquals(old, next)) {
      changes.push({ path, before: old, after: next });
    }
  };

  const compareItems = (path: Path, old: Json[], next: Json[]): void => {
    const spell = (items: Json[]): string[] => items.map((item) => stringifyJson(item));
    for (const gap of align(spell(old), spell(next))) {
      const removed = old.slice(gap.beforeStart, gap.beforeEnd);
      const added = next.slice(gap.afterStart, gap.afterEnd);
      for (let i = 0; i < Math.max(removed.length, added.length); i++) {
        compare([...path, gap.afterStart + Math.min(i, added.length)], removed[i], added[i]);
      }
    }
  };

  compare([], before, after);
  return changes;
}

export interface TextRun {
  text: string;
  changed: boolean;
}

/** Both texts, whole, cut into the runs of words that stayed and those that did not. */
export function diffWords(before: string, after: string): { before: TextRun[]; after: TextRun[] } {
  const [old, next] = [wordsOf(before), wordsOf(after)];
  const gaps = align(old, next);
  return {
    before: runsOf(
      old,
      gaps.flatMap((gap) => [gap.beforeStart, gap.beforeEnd]),
    ),
    after: runsOf(
      next,
      gaps.flatMap((gap) => [gap.afterStart, gap.afterEnd]),
    ),
  };
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gsu) ?? [];
}

function runsOf(words: string[], cuts: number[]): TextRun[] {
  return [0, ...cuts]
    .map((start, i) => ({ text: words.slice(start, cuts[i]).join(""), changed: i % 2 === 1 }))
    .filter((run) => run.text !== "");
}
