import fc from "fast-check";
import { expect, test } from "vitest";
import { exactJson } from "@/test/arbitraries";
import { align } from "./align";
import { diffJson, diffWords } from "./diff";
import { parseJson } from "./parse";
import { jsonEquals } from "./value";

const diff = (before, after) => diffJson(parseJson(before), parseJson(after));

test("there are changes exactly when the values differ", () => {
  fc.assert(
    fc.property(exactJson.value, exactJson.value, (a, b) => {
      expect(diffJson(a, b).length === 0).toBe(jsonEquals(a, b));
      expect(diffJson(a, a)).toEqual([]);
    }),
  );
});

test.each(["constructor", "__proto__", "toString", "_t"])("a change under the key %s is seen", (key) => {
  expect(diff(`{"${key}": {"n": 1}}`, `{"${key}": {"n": 2}}`)).toEqual([
    { path: [key, "n"], before: 1, after: 2 },
  ]);
});

test("a respelled or retyped number is a change", () => {
  expect(
    diff('{"a": 1.0, "b": 5, "c": 0.10}', '{"a": 1, "b": "5", "c": 0.10}').map((each) => each.path),
  ).toEqual([["a"], ["b"]]);
});

test("an item taken out of a list does not disturb the rest", () => {
  expect(diff('[{"n": 1}, {"n": 2}, {"n": 3}, {"n": 4}]', '[{"n": 2}, {"n": 3}, {"n": 5}]')).toEqual([
    { path: [0], before: { n: 1 } },
    { path: [2, "n"], before: 4, after: 5 },
  ]);
});

test("a long list that is edited at both ends shows just those edits", () => {
  const items = Array.from({ length: 20_000 }, (_, i) => i);
  expect(diffJson(items, [-1, ...items.slice(0, -1)])).toEqual([
    { path: [0], after: -1 },
    { path: [20_000], before: 19_999 },
  ]);
});

test("filling the gaps of an alignment gives the second sequence, however long", () => {
  const sequence = fc.array(fc.nat(40).map(String), { maxLength: 400, size: "max" });
  fc.assert(
    fc.property(sequence, sequence, (before, after) => {
      const result = [...before];
      for (const gap of align(before, after)) {
        result.splice(
          gap.afterStart,
          gap.beforeEnd - gap.beforeStart,
          ...after.slice(gap.afterStart, gap.afterEnd),
        );
      }
      expect(result).toEqual(after);
    }),
    { numRuns: 150 },
  );
});

test("a word diff holds both texts whole, and marks only what changed", () => {
  const text = fc.string({ unit: "binary" });
  const join = (runs) => runs.map((run) => run.text).join("");
  fc.assert(
    fc.property(
      text,
      text,
      (a, b) => join(diffWords(a, b).before) === a && join(diffWords(a, b).after) === b,
    ),
  );
  expect(diffWords("pay alice today", "pay bob today").after).toEqual([
    { text: "pay ", changed: false },
    { text: "bob", changed: true },
    { text: " today", changed: false },
  ]);
});
