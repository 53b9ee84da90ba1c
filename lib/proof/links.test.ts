import fc from "fast-check";
import { expect, test } from "vitest";
import { GENESIS, linkOf } from "@/lib/chap/link";
import "@/test/arbitraries";
import { Links } from "./links";

const LENGTH = 12;
const anySeq = fc.nat(LENGTH - 1);

/** Checks a sound chain after `damage` has had its way with the entries. */
function faultAfter(damage) {
  let hash = GENESIS;
  const entries = Array.from({ length: LENGTH }, (_, seq) => {
    const entry = { seq, arrived: "", envelope: `{"amount":${seq}}`, prevHash: hash, recordedBy: "" };
    hash = linkOf(entry.envelope, hash);
    return entry;
  });
  damage(entries);
  const links = new Links();
  for (const entry of entries) links.add(entry);
  return links.faultAgainst({ length: LENGTH, hash });
}

test("a sound chain verifies", () => {
  expect(faultAfter(() => {})).toBeUndefined();
});

test.each([
  [
    "changed, with those after it",
    (entries, seq, count) => entries.slice(seq, seq + count).map((each) => (each.envelope += " ")),
  ],
  ["given a false prev_hash", (entries, seq) => (entries[seq].prevHash = "nonsense")],
  ["removed, with those after it", (entries, seq, count) => entries.splice(seq, count)],
])("names the first entry that was %s", (_, damage) =>
  fc.assert(
    fc.property(anySeq, fc.integer({ min: 1, max: 3 }), (seq, count) => {
      expect(faultAfter((entries) => damage(entries, seq, count))).toMatchObject({ seq });
    }),
    { numRuns: 200 },
  ),
);

test("names the first of two entries that swapped places and numbers", () =>
  fc.assert(
    fc.property(fc.uniqueArray(anySeq, { minLength: 2, maxLength: 2 }), ([a, b]) => {
      const swap = (entries) =>
        ([entries[a], entries[b]] = [
          { ...entries[b], seq: a },
          { ...entries[a], seq: b },
        ]);
      expect(faultAfter(swap)).toMatchObject({ seq: Math.min(a, b) });
    }),
    { numRuns: 200 },
  ));
