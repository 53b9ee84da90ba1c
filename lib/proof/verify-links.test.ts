import fc from "fast-check";
import { expect, test } from "vitest";
import { GENESIS, linkOf } from "@/lib/chap/link";
import "@/test/arbitraries";
import { verifyLinks } from "./verify-links";

const LENGTH = 12;
const anySeq = fc.nat(LENGTH - 1);

/** Verifies a sound chain after `damage` has had its way with the entries. */
function verifyAfter(damage) {
  let hash = GENESIS;
  const entries = Array.from({ length: LENGTH }, (_, seq) => {
    const entry = { seq, arrived: "", envelope: `{"amount":${seq}}`, prevHash: hash, recordedBy: "" };
    hash = linkOf(entry.envelope, hash);
    return entry;
  });
  damage(entries);
  async function* pages() {
    yield entries.slice(0, 5);
    yield entries.slice(5);
  }
  return verifyLinks({ length: LENGTH, hash }, pages());
}

test("a sound chain verifies", async () => {
  expect(await verifyAfter(() => {})).toMatchObject({ ok: true, entries: LENGTH });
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
    fc.asyncProperty(anySeq, fc.integer({ min: 1, max: 3 }), async (seq, count) => {
      expect(await verifyAfter((entries) => damage(entries, seq, count))).toMatchObject({
        ok: false,
        first_bad_seq: seq,
      });
    }),
    { numRuns: 200 },
  ),
);

test("names the first of two entries that swapped places and numbers", () =>
  fc.assert(
    fc.asyncProperty(fc.uniqueArray(anySeq, { minLength: 2, maxLength: 2 }), async ([a, b]) => {
      const swap = (entries) =>
        ([entries[a], entries[b]] = [
          { ...entries[b], seq: a },
          { ...entries[a], seq: b },
        ]);
      expect(await verifyAfter(swap)).toMatchObject({ ok: false, first_bad_seq: Math.min(a, b) });
    }),
    { numRuns: 200 },
  ));
