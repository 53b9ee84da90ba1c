import { isObject } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import { MAX_DEPTH, MAX_ENVELOPE_BYTES } from "./limits";

/**
 * RFC 8785 (JCS) as CHAP narrows it: the only numbers are safe integers. Members that are `undefined`
 * are left out. The value itself is at depth 1.
 */
export function canonicalize(value: unknown, depth = 1): string {
  if (depth > MAX_DEPTH) {
    throw new Problem("too_deep", `It nests deeper than the ${MAX_DEPTH} levels of a chain entry.`);
  }
  if (typeof value === "string") {
    if (!value.isWellFormed()) throw new Problem("invalid_input", "A string holds a lone surrogate.");
    return JSON.stringify(value);
  }
  if (value === null || typeof value === "boolean" || Number.isSafeInteger(value)) return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonicalize(item, depth + 1)).join(",")}]`;
  if (!isObject(value)) throw new Problem("invalid_input", `Canonical JSON cannot hold ${String(value)}.`);

  let members = "";
  // The default order is by UTF-16 code unit, which is the one that JCS asks for.
  for (const key of Object.keys(value).sort()) {
    if (value[key] === undefined) continue;
    members += `${members && ","}${canonicalize(key)}:${canonicalize(value[key], depth + 1)}`;
  }
  return `{${members}}`;
}

/** The canonical text of a value that has to fit in one chain entry. */
export function canonicalizeWithinLimits(value: unknown): string {
  const text = canonicalize(value);
  // A UTF-16 unit is at most three bytes, so short text needs no measuring.
  const mayBeTooLong = text.length * 3 > MAX_ENVELOPE_BYTES;
  if (mayBeTooLong && new TextEncoder().encode(text).length > MAX_ENVELOPE_BYTES) throw tooLarge();
  return text;
}

export function tooLarge(): Problem {
  return new Problem("too_large", "It is larger than the 1 MiB of a chain entry.");
}
