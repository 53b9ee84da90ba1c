import fc from "fast-check";
import { expect, test } from "vitest";
import { digits, exactJson } from "@/test/arbitraries";
import { Allowance } from "./allowance";
import { parseJson } from "./parse";
import { jsonEquals, stringifyJson } from "./value";

test("every number keeps its spelling", () => {
  fc.assert(fc.property(digits, (text) => stringifyJson(parseJson(`[${text}]`)) === `[${text}]`));
});

test("what is written reads back the same, indented or not", () => {
  fc.assert(
    fc.property(exactJson.value, fc.constantFrom(undefined, 2), (value, indent) =>
      jsonEquals(parseJson(stringifyJson(value, indent)), value),
    ),
  );
});

test.each([
  ['{"a": 1, "a": 1}', /"a" appears twice/],
  ['{"a": NaN}', /"NaN"/],
  ['["\\ud834"]', /lone surrogate/],
  ['{"\\udd1e": 1}', /lone surrogate/],
  ["{", /line 1, column 2/],
  ["", /value expected/],
  ["[1,]", /value expected/],
  ["[1] // note", /comment/],
  ["[".repeat(1_000_000), /deeper than 80/],
])("refuses %.20s and names the cause", (text, cause) => {
  expect(() => parseJson(text)).toThrow(cause);
});

test("__proto__ is a key like any other", () => {
  const value = parseJson('{"__proto__": {"admin": true}}');
  expect(Object.keys(value)).toEqual(["__proto__"]);
  expect(value.admin).toBeUndefined();
});

test.each([
  ["values", (count) => `[${"0,".repeat(count - 4)}{"a":null}, []]`, 1_000_000],
  [
    "keys and decimals",
    (count) => `[${'{"a":0.5},'.repeat(100_000)}${"1.0,".repeat(count - 200_000)}0]`,
    250_000,
  ],
])("%s are counted exactly, also across texts that share an allowance", (what, text, limit) => {
  const allowance = new Allowance();
  expect(parseJson(text(limit), allowance)).toBeInstanceOf(Array);
  expect(() => parseJson('{"a":0}', allowance)).toThrow(what);
  expect(() => parseJson(text(limit + 1))).toThrow(`more than ${limit.toLocaleString("en")} ${what}`);
});
