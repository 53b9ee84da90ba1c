import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { jsonEquals, stringifyJson } from "@/lib/json/value";
import { exactJson, plainJson } from "@/test/arbitraries";
import { canonicalize, canonicalizeWithinLimits, settleArtefact } from "./canonical";
import { GENESIS, linkOf, taskIdOf } from "./link";
import { decodeNumbers, encodeNumbers } from "./numbers";
import * as browser from "./sha256.browser";
import * as node from "./sha256.node";

test("canonical text reads back as the value, whatever order its keys came in", () => {
  fc.assert(
    fc.property(plainJson.object, (object) => {
      const reversed = Object.fromEntries(Object.entries(object).reverse());
      expect(canonicalize(reversed)).toBe(canonicalize(object));
      expect(jsonEquals(JSON.parse(canonicalize(object)), object)).toBe(true);
    }),
  );
});

test("keys sort by UTF-16 code unit", () => {
  expect(canonicalize({ "\uffff": 0, "😀": 0, 2: 0, 10: 0 })).toBe('{"10":0,"2":0,"😀":0,"\uffff":0}');
});

test.each([0.5, 2 ** 53, Number.NaN, "\ud800", { "\udc00": 1 }, [undefined], parseJson("1.0")])(
  "refuses %o",
  (value) => {
    expect(() => canonicalize(value)).toThrow();
  },
);

test("an entry may be 64 levels deep and 1 MiB long, and no more", () => {
  const nested = (levels) => JSON.parse(`${"[".repeat(levels - 1)}0${"]".repeat(levels - 1)}`);
  const sized = (bytes) => "é".repeat(1000) + "x".repeat(bytes - 2002);
  expect(() => canonicalizeWithinLimits([nested(63), sized(3000)])).not.toThrow();
  expect(() => canonicalizeWithinLimits(sized(2 ** 20))).not.toThrow();
  expect(() => canonicalizeWithinLimits(nested(65))).toThrow(/64 levels/);
  expect(() => canonicalizeWithinLimits(sized(2 ** 20 + 1))).toThrow(/1 MiB/);
});

test("a settled artefact is written as before, and still counts towards depth and size", () => {
  const artefact = JSON.parse(`{"b":"${"x".repeat(600_000)}","a":${"[".repeat(61)}${"]".repeat(61)}}`);
  const before = canonicalize({ params: { artefact } });
  settleArtefact(artefact);
  expect(canonicalize({ params: { artefact } })).toBe(before);
  expect(() => canonicalize({ params: [{ artefact }] })).toThrow(/64 levels/);
  expect(() => canonicalizeWithinLimits([artefact, artefact])).toThrow(/1 MiB/);
});

test("any numbers pass through canonical JSON digit for digit", () => {
  fc.assert(
    fc.property(exactJson.object, (args) => {
      const stored = canonicalize(encodeNumbers({ args }));
      return jsonEquals(decodeNumbers(JSON.parse(stored)), { args });
    }),
  );
});

test("only numbers that the chain cannot hold become strings, and their pointers are sorted", () => {
  const call = parseJson('{"args": {"z": 49.99, "n": 7, "text": "1.5", "a/b": [2512292042121000001]}}');
  expect(stringifyJson(encodeNumbers(call))).toBe(
    '{"args":{"z":"49.99","n":7,"text":"1.5","a/b":["2512292042121000001"]},"numbers":["/args/a~1b/0","/args/z"]}',
  );
  expect(encodeNumbers({ args: { n: 7 } })).toEqual({ args: { n: 7 } });
});

test("a long key above many decimals is refused before it fills memory", () => {
  const call = parseJson(`{"${"k".repeat(100_000)}": [${"0.5,".repeat(100_000)}0]}`);
  expect(() => encodeNumbers(call)).toThrow(/1 MiB/);
});

test("the browser's hash is the server's", () => {
  fc.assert(fc.property(fc.string({ unit: "binary" }), (text) => browser.sha256(text) === node.sha256(text)));
});

test("a link covers the envelope and then the link before", () => {
  expect(linkOf("{}", GENESIS)).toBe(`sha256:${node.sha256(`{}sha256:${"0".repeat(64)}`)}`);
});

test("a task's id is its link's first 130 bits in Crockford base 32", () => {
  expect(taskIdOf(GENESIS)).toBe(`tsk_${"0".repeat(26)}`);
  expect(taskIdOf(`sha256:08${"0".repeat(30)}${"f".repeat(32)}`)).toBe(`tsk_1${"0".repeat(24)}3`);
  expect(taskIdOf(`sha256:${"f".repeat(64)}`)).toBe(`tsk_${"Z".repeat(26)}`);
});
