import fc from "fast-check";
import { expect } from "vitest";
import { tryParseJson } from "@/lib/json/parse";
import { plainJson } from "@/test/arbitraries";
import { attempt, damagedText, damagedValue, fuzz } from "@/test/fuzz";
import { canonicalize } from "./canonical";
import { applyPatch } from "./patch";

const DOCUMENT = '{"a":{"b":[1,2,{"c":null}]},"a/b":"x","list":[]}';
const PATCH = [
  { op: "test", path: "/a~1b", value: "x" },
  { op: "add", path: "/list/-", value: { d: [0] } },
  { op: "copy", from: "/a/b", path: "/list/0" },
  { op: "replace", path: "/a/b/2/c", value: [true] },
  { op: "move", from: "/a/b/0", path: "/e" },
  { op: "remove", path: "/a/b/0" },
];
const steps = ["/", "~", "~1", "/-", "/0", "/01", "/length", "/__proto__", "/constructor", "/toString"];
const patch = fc.oneof(
  damagedValue(fc.shuffledSubarray(PATCH, { minLength: 1 })),
  damagedText(
    fc.constant(JSON.stringify(PATCH)),
    steps.map((step) => Buffer.from(step)),
  ).map(tryParseJson),
);

fuzz(
  "a damaged patch is refused or gives JSON, and changes nothing else",
  patch,
  (operations) => {
    const [document, sent] = [JSON.parse(DOCUMENT), JSON.stringify(operations)];
    const result = attempt(() => applyPatch(document, operations));
    if (result !== undefined) expect(JSON.parse(canonicalize(result))).toEqual(result);
    expect([JSON.stringify(document), JSON.stringify(operations)]).toEqual([DOCUMENT, sent]);
    expect([...Object.keys(Object.prototype), ...Object.keys(Array.prototype)]).toEqual([]);
  },
  3000,
);

function plainCanonical(value) {
  if (Array.isArray(value)) return `[${value.map(plainCanonical)}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${plainCanonical(value[key])}`)}}`;
}

fuzz("canonical JSON is what its plainest definition gives", damagedValue(plainJson.object), (value) =>
  expect(canonicalize(value)).toBe(plainCanonical(value)),
);
