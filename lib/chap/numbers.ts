import { toPointer } from "@/lib/json/pointer";
import { isNumber, type JsonObject, mapLeaves, numberFrom, someLeaf } from "@/lib/json/value";
import { tooLarge } from "./canonical";
import { MAX_ENVELOPE_BYTES } from "./limits";

/** `T` as the chain holds it: `numbers` points at the strings that stand for numbers. */
export type Encoded<T> = T & { numbers?: string[] };

const needsSpelling = (leaf: unknown): boolean => isNumber(leaf) && !Number.isSafeInteger(leaf);

/** Turns each number that canonical JSON cannot hold into a string of its exact digits. */
export function encodeNumbers<T extends JsonObject>(object: T): Encoded<T> {
  if (!someLeaf(object, needsSpelling)) return object;
  const numbers: string[] = [];
  let length = 0;
  const encoded = mapLeaves(object, (leaf, path) => {
    if (!needsSpelling(leaf)) return leaf;
    const pointer = toPointer(path);
    // Each pointer repeats the keys above it, so a small input could spell out gigabytes of them.
    length += pointer.length;
    if (length > MAX_ENVELOPE_BYTES) throw tooLarge();
    numbers.push(pointer);
    return String(leaf);
  }) as T;
  return { ...encoded, numbers: numbers.sort() };
}

export function decodeNumbers<T extends JsonObject>(encoded: Encoded<T>): T {
  if (!encoded.numbers) return encoded;
  const { numbers, ...object } = encoded;
  const pointers = new Set(numbers);
  return mapLeaves(object, (leaf, path) =>
    typeof leaf === "string" && /^-?\d/.test(leaf) && pointers.has(toPointer(path)) ? numberFrom(leaf) : leaf,
  ) as T;
}
