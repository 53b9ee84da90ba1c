import { isLosslessNumber, LosslessNumber, stringify } from "lossless-json";

/**
 * JSON with its digits intact. A plain `number` is an integer that a double holds exactly; any other
 * spelling (`49.99`, `1.0`, a 64-bit id) is a `LosslessNumber`.
 */
export type Json = null | boolean | number | string | LosslessNumber | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type JsonKind = "null" | "boolean" | "number" | "string" | "array" | "object";

export function isNumber(value: unknown): value is number | LosslessNumber {
  return typeof value === "number" || isLosslessNumber(value);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

export function kindOf(value: Json): JsonKind {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return isNumber(value) ? "number" : (typeof value as "boolean" | "string" | "object");
}

export function numberFrom(digits: string): number | LosslessNumber {
  const value = Number(digits);
  return Number.isSafeInteger(value) && String(value) === digits ? value : new LosslessNumber(digits);
}

/** An object's own member. Plain indexing would find `constructor` on every object. */
export function memberOf<T>(object: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function setMember(object: JsonObject, key: string, value: Json): void {
  // Assigning to `__proto__` would swap the prototype and store nothing.
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A container's members or items. Anything else has none. */
export function childrenOf(value: Json): [string | number, Json][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

/** The value itself, and everything in it. */
export function countValues(value: Json): number {
  const children = Array.isArray(value) ? value : isObject(value) ? Object.values(value) : undefined;
  return children?.reduce<number>((count, child) => count + countValues(child), 1) ?? 1;
}

/** A deep copy in which `replace` has had its say on everything but the containers. */
export function mapLeaves(
  value: Json,
  replace: (leaf: Json, path: readonly (string | number)[]) => Json,
): Json {
  const path: (string | number)[] = [];
  const child = (item: Json, key: string | number): Json => {
    path.push(key);
    const copy = visit(item);
    path.pop();
    return copy;
  };
  const visit = (node: Json): Json => {
    if (Array.isArray(node)) return node.map(child);
    if (!isObject(node)) return replace(node, path);
    const copy: JsonObject = {};
    for (const key of Object.keys(node)) setMember(copy, key, child(node[key] as Json, key));
    return copy;
  };
  return visit(value);
}

/** Everything in a value but its containers, each with its path. */
export function leavesOf(value: Json): [path: (string | number)[], leaf: Json][] {
  const leaves: [(string | number)[], Json][] = [];
  mapLeaves(value, (leaf, path) => leaves.push([[...path], leaf]));
  return leaves;
}

export function cloneJson<T extends Json>(value: T): T {
  return mapLeaves(value, (leaf) => leaf) as T;
}

/** The same types and digits throughout, so `1.0` is not `1`. The order of keys is ignored. */
export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => jsonEquals(item, b[i]));
  }
  if (isObject(a) && isObject(b)) {
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => jsonEquals(a[key], memberOf(b, key)));
  }
  return isNumber(a) && isNumber(b) && String(a) === String(b);
}

/** Whether `test` holds for anything in a value but its containers. */
export function someLeaf(value: unknown, test: (leaf: unknown) => boolean): boolean {
  if (Array.isArray(value)) return value.some((item) => someLeaf(item, test));
  return isObject(value) ? Object.keys(value).some((key) => someLeaf(value[key], test)) : test(value);
}

export function stringifyJson(value: unknown, indent?: number): string {
  // The built-in writer is several times quicker, and most values hold nothing that it would respell.
  const write = someLeaf(value, isLosslessNumber) ? stringify : JSON.stringify;
  return write(value, null, indent) ?? "null";
}
