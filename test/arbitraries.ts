import fc from "fast-check";
import { numberFrom } from "@/lib/json/value";

fc.configureGlobal({ seed: 20270102, numRuns: 1000 });

const AWKWARD_KEYS = [
  "a",
  "b",
  "",
  "10",
  "2",
  "-",
  "a/b",
  "~",
  "_t",
  "numbers",
  "__proto__",
  "constructor",
  "toString",
];

const text = fc.oneof(
  fc.string({ unit: "binary", maxLength: 6 }),
  fc.constantFrom("a", "1.0", "49.99", "\0"),
);
const key = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...AWKWARD_KEYS) },
  { weight: 1, arbitrary: text },
);
const plainLeaf = fc.oneof(fc.constantFrom(null, true, false, 0, 1), fc.maxSafeInteger(), text);

export const digits = fc.oneof(
  fc.constantFrom("1.0", "49.99", "-0", "0.10", "1e3", "9007199254740992"),
  fc.stringMatching(/^-?(0|[1-9]\d{0,22})(\.\d{1,5})?([eE][+-]?\d{1,3})?$/),
);

function documents(leaf) {
  return fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, leaf, tie("array"), tie("object")),
    array: fc.array(tie("value"), { maxLength: 5 }),
    object: fc.array(fc.tuple(key, tie("value")), { maxLength: 5 }).map(Object.fromEntries),
  })) as Record<"value" | "object", fc.Arbitrary<never>>;
}

/** JSON that the chain can hold as it is. */
export const plainJson = documents(plainLeaf);
/** JSON with numbers spelled every way. */
export const exactJson = documents(fc.oneof(plainLeaf, digits.map(numberFrom)));
