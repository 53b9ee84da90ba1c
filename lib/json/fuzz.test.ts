import { Readable } from "node:stream";
import fc from "fast-check";
import { expect } from "vitest";
import { exactJson } from "@/test/arbitraries";
import { attempt, damagedText, fuzz } from "@/test/fuzz";
import { refuseJson } from "./faults";
import { parseJson, tryParseJson } from "./parse";
import { POINTER, toPath, toPointer } from "./pointer";
import { JsonStream } from "./stream";
import { stringifyJson } from "./value";

const text = damagedText(
  fc
    .tuple(exactJson.value, fc.constantFrom(undefined, 1))
    .map(([value, indent]) => stringifyJson([value], indent)),
);
const numbersIn = (json) => (json.replace(/"(\\.|[^"\\])*"/gs, "").match(/-?\d[\d.eE+-]*/g) ?? []).sort();

fuzz(
  "parseJson takes just what a second parser finds no fault in, with JSON.parse's values and the text's digits",
  text,
  (json) => {
    const value = tryParseJson(json);
    const noFaultFound = /^Not valid JSON\.$/;
    if (value === undefined) return expect(() => refuseJson(json)).not.toThrow(noFaultFound);
    expect(() => refuseJson(json)).toThrow(noFaultFound);
    expect(JSON.stringify(JSON.parse(stringifyJson(value)))).toBe(JSON.stringify(JSON.parse(json)));
    expect(numbersIn(stringifyJson(value))).toEqual(numbersIn(json));
  },
  3000,
);

fuzz(
  "a stream reads a list as parseJson does, however it is cut",
  fc.tuple(text, fc.integer({ min: 1, max: 20 })),
  async ([json, size]) => {
    const stream = new JsonStream(Readable.from(json.match(new RegExp(`.{1,${size}}`, "gs")) ?? []));
    const items = [];
    const read = await stream
      .eachItem((item) => items.push(item))
      .then(async () => ((await stream.peek()) ? undefined : stringifyJson(items)))
      .catch((error) => void expect(error).toMatchObject({ code: "invalid_json" }));
    const whole = attempt(() => parseJson(json));
    expect(read).toBe(Array.isArray(whole) ? stringifyJson(whole) : undefined);
  },
);

fuzz(
  "a valid pointer has one path, which spells it again",
  damagedText(fc.constant("/a~0/~1~01/0"), [Buffer.from("~"), Buffer.from("/")]),
  (pointer) => expect(toPointer(toPath(pointer)) === pointer).toBe(POINTER.test(pointer)),
);
