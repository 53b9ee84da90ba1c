import fc from "fast-check";
import { expect, test } from "vitest";
import "@/test/arbitraries";
import { findDisguises } from "./disguises";
import { escapeInvisible, reveal, spellOut } from "./reveal";

const labels = (text: string, options?) => reveal(text, options).flatMap((segment) => segment.label ?? []);
const UNSEEN = /[^\S \t\n]|\p{Cf}|\p{Default_Ignorable_Code_Point}|[^\P{Cc}\t\n]/u;
const awkward = fc.string({
  unit: fc.oneof(
    fc.constantFrom(..."aа \n\t\r\0\u200b\u202e\ufe0f\u3164\u{e0041}"),
    fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
  ),
});

test.each([
  ["a\u202eb", "U+202E RIGHT-TO-LEFT OVERRIDE"],
  ["a\u200b\u200b\u200bb", "U+200B ZERO WIDTH SPACE ×3"],
  ["a\0", "U+0000 NULL"],
  ["a\u00a0b", "U+00A0 NO-BREAK SPACE"],
  ["a\u3164b", "U+3164 HANGUL FILLER"],
  ["a\u{e0041}", "U+E0041 TAG CHARACTER"],
  ["pаypal", "U+0430 CYRILLIC"],
  ["ѕο", "U+0455 CYRILLIC, U+03BF GREEK"],
  ["acct-７", "U+FF17 FULL-WIDTH"],
  ["𝗉aypal", "U+1D5C9 MATHEMATICAL"],
  ["acct-1०0", "U+0966 OTHER SCRIPT"],
  [`ls${" ".repeat(40)}; rm`, "40 spaces"],
  [`ls${"\n".repeat(31)}rm`, "30 blank lines"],
  ["acct-7 ", "1 space"],
  ["\tacct-7", "1 tab"],
])("%j is marked as %s", (text, label) => expect(labels(text)).toEqual([label]));

test.each([
  "Zoë paid 5 €",
  "Привет, мир",
  "東京タワーのURL",
  "مرحبا 123",
  "def f():\n\n\n        return 1\n",
  "5 m²",
])("%j is left alone", (text) => expect([labels(text), spellOut(text)]).toEqual([[], text]));

test("a space at the end of a fragment is no padding", () => {
  expect(labels(" a ", { fragment: true })).toEqual([]);
});

test("nothing is taken away, and nothing unseen is left unmarked", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const segments = reveal(text);
      expect(segments.map((segment) => segment.text).join("")).toBe(text);
      for (const segment of segments) if (segment.kind !== "hidden") expect(segment.text).not.toMatch(UNSEEN);
      expect(spellOut(text)).not.toMatch(UNSEEN);
    }),
  );
});

test("escaped JSON shows every character, and means the same", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const json = escapeInvisible(JSON.stringify(text));
      expect(json).not.toMatch(UNSEEN);
      expect(JSON.parse(json)).toBe(text);
    }),
  );
});

test("plain text tells a lookalike too", () => {
  expect(spellOut("trаns\u200b\u200dfer")).toBe("trа⟨CYRILLIC⟩ns⟨U+200B⟩⟨U+200D⟩fer");
});

test("a flood of one disguise does not hide another", () => {
  const args = { body: `${"a\u200b".repeat(5000)} pаypal` };
  expect(findDisguises({ tool: "t", args }).map(({ kind }) => kind)).toEqual(["hidden", "lookalike"]);
  expect(spellOut(reveal(args.body).at(-1).text)).toContain("pа⟨CYRILLIC⟩ypal");
});

test("a word as long as the largest call is read to its end", () => {
  expect(labels(`${"é".repeat(2 ** 20)}а`)).toEqual(["U+0430 CYRILLIC"]);
});

test("disguises are found in the tool's name, in keys at any depth, and in a result", () => {
  const call = { tool: "trаnsfer", args: { fine: "a", deep: [{ "k\u200b": 1 }] }, result: "yes " };
  expect(findDisguises(call)).toEqual([
    { kind: "lookalike", places: ["the tool's name"] },
    { kind: "hidden", places: ["deep"] },
    { kind: "padding", places: ["the result"] },
  ]);
});
