import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonEquals } from "@/lib/json/value";
import { plainJson } from "@/test/arbitraries";
import { applyPatch, createPatch } from "./patch";

test("a patch turns the first document into the second, and leaves the first alone", () => {
  fc.assert(
    fc.property(plainJson.value, plainJson.value, (before, after) => {
      const untouched = JSON.stringify(before);
      const patch = JSON.parse(JSON.stringify(createPatch(before, after)));
      return jsonEquals(applyPatch(before, patch), after) && JSON.stringify(before) === untouched;
    }),
    { numRuns: 5000 },
  );
});

test("the same holds for lists that share items, inside which other things change", () => {
  const item = fc.record({
    id: fc.nat(2),
    constructor: fc.nat(1),
    tags: fc.array(fc.nat(1), { maxLength: 2 }),
  });
  const items = fc.array(fc.oneof(item, fc.nat(2)), { maxLength: 6 });
  fc.assert(
    fc.property(items, items, (before, after) =>
      jsonEquals(applyPatch(before, createPatch(before, after)), after),
    ),
    { numRuns: 5000 },
  );
});

test("one changed value is one operation", () => {
  expect(createPatch({ args: { amount: 100, to: "a" } }, { args: { amount: 50, to: "a" } })).toEqual([
    { op: "replace", path: "/args/amount", value: 50 },
  ]);
});

test("a change under a key that CHAP reserves replaces the parent", () => {
  const after = { args: { a: 2, constructor: 2, z: 2 }, n: 2 };
  expect(createPatch({ args: { a: 1, constructor: 1, z: 1 }, n: 1 }, after)).toEqual([
    { op: "replace", path: "/args", value: after.args },
    { op: "replace", path: "/n", value: 2 },
  ]);
});

test("more than a thousand changes replace the argument that holds them", () => {
  const rows = (offset) => Array.from({ length: 1001 }, (_, i) => i + offset);
  expect(createPatch({ args: { rows: rows(0), keep: 1 } }, { args: { rows: rows(5000), keep: 1 } })).toEqual([
    { op: "replace", path: "/args/rows", value: rows(5000) },
  ]);
});

test("move, copy, test and the end of a list work as RFC 6902 says", () => {
  const patch = [
    { op: "test", path: "/list", value: ["x", "y"] },
    { op: "move", from: "/list/0", path: "/list/-" },
    { op: "copy", from: "/list", path: "/m~0n" },
    { op: "add", path: "/list/0", value: null },
  ];
  expect(applyPatch({ list: ["x", "y"] }, patch)).toEqual({ list: [null, "y", "x"], "m~n": ["y", "x"] });
});

test.each([
  ["a reserved key", [{ op: "add", path: "/__proto__", value: {} }]],
  ["an inherited key", [{ op: "remove", path: "/toString" }]],
  ["an index with a leading zero", [{ op: "replace", path: "/list/00", value: 1 }]],
  ["an index past the end", [{ op: "add", path: "/list/2", value: 1 }]],
  ["a test of another type", [{ op: "test", path: "/list/0", value: false }]],
  ["a move into itself", [{ op: "move", from: "/list", path: "/list/0" }]],
  ["copies that double and double", Array(30).fill({ op: "copy", from: "/list", path: "/list/-" })],
  ["too many operations", Array(1001).fill({ op: "test", path: "/list/0", value: 0 })],
])("refuses %s", (_, patch) => {
  expect(() => applyPatch({ list: [0] }, patch)).toThrow(/patch/);
});
