import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "#sha256";
import { casesOf } from "@/lib/db/words";
import "@/test/arbitraries";
import { hashesOf, Signature } from "./signature";

function mayHold(text, words) {
  const signature = new Signature(5);
  signature.add(JSON.stringify(text));
  const bits = hashesOf(words).map((hash) => hash % (signature.bits.length * 8));
  return bits.every((bit) => signature.bits[bit >> 3] & (1 << (bit & 7)));
}

const character = fc.oneof(
  fc.constantFrom(...'aZ"\\\0[{ kKſßẞİıǅÿµςΣЖжёЁ鲸𐐀𐐨'),
  fc.string({ unit: "binary", minLength: 1, maxLength: 1 }),
);

test("a signature never rules out a word that the search would find, in whatever case", () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(character, fc.nat())), fc.string(), fc.string(), (word, before, after) => {
      const spelled = word.map(([each, pick]) => casesOf(each)[pick % casesOf(each).length]).join("");
      expect(mayHold(before + spelled + after, word.map(([each]) => each).join(""))).toBe(true);
    }),
    { numRuns: 2000 },
  ));

test.each(["invoices", "INVOICE-8", "Привет", "鲸鱼"])("it rules out %s where that is absent", (word) => {
  expect(mayHold("invoice-7 пока 鱼", word)).toBe(false);
});

test("a section's worth of ids still lets few absent words of three letters through", () => {
  const ids = Array.from({ length: 200 }, (_, n) => sha256(`${n}`)).join(" ");
  const letters = [..."ghijklm"];
  const words = letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => a + b + c)));
  expect(words.filter((word) => mayHold(ids, word)).length).toBeLessThan(words.length / 4);
});
