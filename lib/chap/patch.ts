import { type Change, diffJson } from "@/lib/json/diff";
import { type Path, toIndex, toPath, toPointer, valueAt } from "@/lib/json/pointer";
import { cloneJson, countValues, isObject, type Json, jsonEquals } from "@/lib/json/value";
import { concerning, Problem } from "@/lib/problem";
import { canonicalizeWithinLimits } from "./canonical";
import { MAX_ENVELOPE_BYTES, MAX_PATCH_OPERATIONS, MAX_PATCHED_VALUES } from "./limits";

export type Operation =
  | { op: "add" | "replace" | "test"; path: string; value: Json }
  | { op: "remove"; path: string }
  | { op: "move" | "copy"; path: string; from: string };

/** CHAP refuses a path through these keys. */
const UNSAFE_KEYS = new Set<string | number>(["__proto__", "constructor", "prototype"]);

/** The document is measured after each copy or move. This much measuring allows eight on the largest. */
const MAX_MEASURED_CHARACTERS = 8 * MAX_ENVELOPE_BYTES;

/** An RFC 6902 patch from `before` to `after` that any CHAP coordinator accepts. */
export function createPatch(before: Json, after: Json): Operation[] {
  // Comparing costs far more than measuring.
  checkLimits(after);
  const safe = replaceParents(diffJson(before, after), after, (path) =>
    path.findIndex((step) => UNSAFE_KEYS.has(step)),
  );
  let changes = safe;
  for (const depth of [2, 1, 0]) {
    if (changes.length <= MAX_PATCH_OPERATIONS) break;
    changes = replaceParents(safe, after, (path) => (path.length > depth ? depth : -1));
  }
  return changes.map(({ path, before, after }) => {
    if (after === undefined) return { op: "remove", path: toPointer(path) };
    return { op: before === undefined ? "add" : "replace", path: toPointer(path), value: after };
  });
}

/** Where `cut` gives a length, the parent at that depth is replaced whole, with all that changed in it. */
function replaceParents(changes: Change[], after: Json, cut: (path: Path) => number): Change[] {
  const result: Change[] = [];
  let parent: Path | undefined;
  const inParent = ({ path }: Change): boolean =>
    parent !== undefined && path.length > parent.length && parent.every((step, i) => step === path[i]);

  // The changes inside one parent are neighbours, so one pass finds them on both sides.
  for (const change of changes) {
    if (inParent(change)) continue;
    const length = cut(change.path);
    parent = length < 0 ? undefined : change.path.slice(0, length);
    if (parent) result.length = result.findLastIndex((earlier) => !inParent(earlier)) + 1;
    result.push(parent ? { path: parent, before: null, after: valueAt(after, parent) } : change);
  }
  return result;
}

/** Applies an RFC 6902 patch to a copy of the document, within CHAP's limits. */
export function applyPatch(document: Json, patch: readonly Operation[]): Json {
  const result = applyOperations(document, patch);
  checkLimits(result);
  return result;
}

/** As `applyPatch`, for a document that is not yet as the chain holds it. */
export function applyOperations(document: Json, patch: readonly Operation[]): Json {
  if (!Array.isArray(patch) || !patch.every(isOperation)) fail("it is not a list of RFC 6902 operations");
  if (patch.length > MAX_PATCH_OPERATIONS) fail(`it has more than ${MAX_PATCH_OPERATIONS} operations`);
  let result = cloneJson(document);
  let measured = 0;
  for (const operation of patch) {
    result = applyOperation(result, operation);
    // Only these two can grow or deepen a document by more than the patch itself holds.
    if (operation.op === "copy" || operation.op === "move") measured += checkLimits(result);
    if (measured > MAX_MEASURED_CHARACTERS)
      fail("it has too many copies and moves for a document this large");
  }
  return result;
}

function isOperation(item: unknown): item is Operation {
  if (!isObject(item) || typeof item.path !== "string") return false;
  const takesSource = item.op === "copy" || item.op === "move";
  return takesSource ? typeof item.from === "string" : item.op === "remove" || item.value !== undefined;
}

function applyOperation(root: Json, operation: Operation): Json {
  const path = safePath(operation.path);
  switch (operation.op) {
    case "add":
      return insert(root, path, cloneJson(operation.value));
    case "replace":
      read(root, path);
      return insert(root, path, cloneJson(operation.value), { overwrite: true });
    case "remove":
      remove(root, path);
      return root;
    case "copy":
      return insert(root, path, cloneJson(read(root, safePath(operation.from))));
    case "move":
      if (operation.path.startsWith(`${operation.from}/`)) fail("a value cannot move into itself");
      return insert(root, path, remove(root, safePath(operation.from)));
    case "test":
      if (!jsonEquals(read(root, path), operation.value)) fail(`the test of ${operation.path} failed`);
      return root;
    default:
      return fail("it holds an unknown operation");
  }
}

function safePath(pointer: string): string[] {
  if (pointer !== "" && !pointer.startsWith("/")) fail(`${pointer} is not a JSON Pointer`);
  const path = toPath(pointer);
  if (path.some((step) => UNSAFE_KEYS.has(step))) fail(`${pointer} passes through a reserved key`);
  return path;
}

function read(root: Json, path: Path): Json {
  const value = valueAt(root, path);
  return value === undefined ? fail(`there is nothing at ${toPointer(path)}`) : value;
}

function insert(root: Json, path: string[], value: Json, { overwrite = false } = {}): Json {
  const key = path.at(-1);
  if (key === undefined) return value;
  const parent = read(root, path.slice(0, -1));
  if (isObject(parent)) {
    parent[key] = value;
  } else if (Array.isArray(parent) && (key === "-" || toIndex(key) <= parent.length)) {
    parent.splice(key === "-" ? parent.length : toIndex(key), overwrite ? 1 : 0, value);
  } else {
    fail(`nothing can go at ${toPointer(path)}`);
  }
  return root;
}

function remove(root: Json, path: string[]): Json {
  const key = path.at(-1) ?? fail("the root cannot be removed");
  const value = read(root, path);
  const parent = read(root, path.slice(0, -1));
  if (Array.isArray(parent)) parent.splice(toIndex(key), 1);
  else if (isObject(parent)) delete parent[key];
  return value;
}

/** Returns the document's length. */
function checkLimits(document: Json): number {
  const { length } = concerning("The patched document", () => canonicalizeWithinLimits(document));
  if (countValues(document) > MAX_PATCHED_VALUES) fail(`its result has over ${MAX_PATCHED_VALUES} values`);
  return length;
}

function fail(reason: string): never {
  throw new Problem("patch_failed", `The patch cannot be applied: ${reason}.`);
}
