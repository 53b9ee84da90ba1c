// Calls in a line of text, for a model to read. Strings are quoted, so that none can pass for the words around it.
import type { Change } from "@/lib/json/diff";
import { describePath, type Path } from "@/lib/json/pointer";
import { type Json, leavesOf, mapLeaves, stringifyJson } from "@/lib/json/value";
import { clip } from "./clip";
import { redactLeaf } from "./redact";

const MAX_LEAVES = 30;
/** Enough of a long value to find the secrets that begin in what is shown of it. */
const READ_LENGTH = 2000;

export function describeTool(tool: string): string {
  return /^[\w.:/-]+$/.test(tool) ? tool : JSON.stringify(tool);
}

export function describeArguments(args: Json): string {
  const leaves = leavesOf(args).slice(0, MAX_LEAVES);
  const length = Math.max(60, 600 / leaves.length);
  const described = leaves.map(([path, leaf]) => `${nameOf(path)}${spell(leaf, path, length)}`);
  return clip(described.join(", "), 700) || "none";
}

export function describeChanges(changes: Change[]): string {
  const described = changes.slice(0, MAX_LEAVES).map(({ path, before, after }) => {
    const [old, next] = [before, after].map((side) =>
      side === undefined ? "nothing" : spell(side, path, 160),
    );
    return `${nameOf(path)}${old} → ${next}`;
  });
  return clip(described.join(", "), 500);
}

function nameOf(path: Path): string {
  return path.length > 0 ? `${clip(describePath(path), 80)}: ` : "";
}

function spell(value: Json, path: Path, length: number): string {
  let read = 0;
  // Leaves past `length` cannot be among the characters that are shown.
  const safe = mapLeaves(value, (leaf, below) =>
    read++ > length
      ? null
      : redactLeaf(typeof leaf === "string" ? clip(leaf, READ_LENGTH) : leaf, [...path, ...below]),
  );
  return typeof safe === "string" ? JSON.stringify(clip(safe, length)) : clip(stringifyJson(safe), length);
}
