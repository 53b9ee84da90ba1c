// Mutation fuzzing: sound input, damaged in a few places. FUZZ_SECONDS runs each test that long on a new seed.
import fc from "fast-check";
import { test } from "vitest";
import { isProblem } from "@/lib/problem";
import { plainJson } from "./arbitraries";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const LONG = { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: SECONDS * 1000, seed: Date.now() };

export function fuzz<T>(name: string, input: fc.Arbitrary<T>, holds: (input: T) => unknown, numRuns = 1000) {
  test(name, { timeout: 60_000 + SECONDS * 1000 }, async () => {
    let runs = 0;
    const property = fc.asyncProperty(input, async (each) => {
      runs++;
      await holds(each);
    });
    await fc.assert(property, SECONDS ? LONG : { numRuns });
    if (SECONDS) console.log(`${runs} inputs, seed ${LONG.seed}: ${name}`);
  });
}

/** A result, or undefined for a refusal. Any other error is a crash, and fails the test. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!isProblem(error)) throw error;
  }
}

// biome-ignore format: a table
export const JSON_TOKENS = [
  ...'{}[],:"\\/-+.0eE \n\t\0\u00a0\ufeff', "\\u", "\\ud800", "\\udc00", '\\"', "\\\\", "null", "true", "-0", "1e999",
  "0.5", "9007199254740993", '"a":1,', '"__proto__":', "//", "[".repeat(80),
].map((token) => Buffer.from(token));

/** `fc.nat` alone favours its two ends, and so would damage little but the start. */
const place = fc.noBias(fc.nat());

/** Bytes with stretches cut out, overwritten, repeated or dropped off the end. */
export function damagedBytes(sound: fc.Arbitrary<Uint8Array>, tokens: Uint8Array[] = []) {
  const piece = fc.oneof(fc.uint8Array({ maxLength: 2 }), place, fc.constantFrom(Buffer.of(), ...tokens));
  const edit = fc.tuple(place, fc.constantFrom(0, 0, 0, 1, 1, 1, 2, 4, 30, Number.POSITIVE_INFINITY), piece);
  return fc.tuple(sound, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([original, edits]) =>
    edits.reduce((bytes, [where, length, put]) => {
      const at = where % (bytes.length + 1);
      const inserted =
        typeof put === "number" ? bytes.subarray(put % (bytes.length + 1)).subarray(0, put % 61) : put;
      return Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + length)]);
    }, Buffer.from(original)),
  );
}

export function damagedText(sound: fc.Arbitrary<string>, tokens: Uint8Array[] = JSON_TOKENS) {
  const bytes = sound.map((text) => Buffer.from(text));
  return damagedBytes(bytes, tokens).map(String);
}

const ODD_VALUES = [
  -1,
  2 ** 53 - 1,
  "",
  "/",
  "__proto__",
  "constructor",
  [],
  {},
  [[]],
  [null],
  { toString: 0 },
];

/** JSON that still parses, with values removed, replaced, or swapped for others of its own. */
export function damagedValue<T>(sound: fc.Arbitrary<T>): fc.Arbitrary<T> {
  const put = fc.oneof(
    fc.record({ value: fc.oneof(plainJson.value, fc.constantFrom(undefined, ...ODD_VALUES)) }),
    fc.record({ from: place }),
  );
  return fc
    .tuple(sound, fc.array(fc.tuple(place, put), { minLength: 1, maxLength: 2 }))
    .map(([original, edits]) =>
      edits.reduce((value, [where, put]) => {
        const parts: unknown[] = [];
        JSON.stringify(value, (_, part) => parts.push(part) && part);
        const [target, other] = [
          where % parts.length,
          "from" in put ? parts[put.from % parts.length] : put.value,
        ];
        let index = 0;
        // The root is left in place.
        return JSON.parse(
          JSON.stringify(value, (_, part) => (index++ === (target || 1) ? structuredClone(other) : part)),
        );
      }, original),
    );
}
