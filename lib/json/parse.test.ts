import fc from "fast-check";
import { expect, test } from "vitest";
import { digits, exactJson, plainJson } from "@/test/arbitraries";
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

test("it accepts no damaged text that JSON.parse refuses, and reads the rest alike", () => {
  const damage = fc.tuple(plainJson.value, fc.nat(), fc.constantFrom("", ...'{}[],:"\\/*-+.0eE \n\u00a0'));
  fc.assert(
    fc.property(damage, ([value, place, character]) => {
      const whole = JSON.stringify(value);
      const at = place % whole.length;
      const text = whole.slice(0, at) + character + whole.slice(at + 1);
      let ours: string;
      try {
        ours = stringifyJson(parseJson(text));
      } catch (error) {
        return void expect(error).toMatchObject({ code: "invalid_json" });
      }
      expect(JSON.parse(ours)).toEqual(JSON.parse(text));
    }),
    { numRuns: 5000 },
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
