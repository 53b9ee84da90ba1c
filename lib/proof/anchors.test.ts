import { Readable } from "node:stream";
import { base64 } from "@scure/base";
import { expect, test } from "vitest";
import { canonicalize } from "@/lib/chap/canonical";
import { exportOf, KEY, leavesOf, OTHER_KEY, sign, soundChain, stored, tamperings } from "@/test/chains";
import { ISSUED_AT, Log } from "@/test/scitt";
import { toBase64 } from "./checkpoint";
import { consistencySpans, rootOf } from "./merkle";
import { statementOf } from "./scitt/statement";
import { verifyFile } from "./verify-file";

const sound = soundChain();
const log = new Log();

/** The sound chain's first entries as they were anchored, with the best proof that `chain` can offer. */
function anchorAt(size, { chain = sound, key = KEY } = {}) {
  const checkpoint = sign(sound.slice(0, size), key);
  const statement = statementOf(checkpoint, key);
  const spans = size <= chain.length ? consistencySpans(size, chain.length) : [];
  return {
    checkpoint,
    statement: base64.encode(statement),
    receipt: base64.encode(log.receiptFor(statement)),
    consistency: spans.map((span) => toBase64(rootOf(leavesOf(chain).slice(...span)))),
  };
}

const [early, late] = [anchorAt(5), anchorAt(14)];
const file = exportOf(stored(sound), { anchors: [early, late] });
const verify = (content, given = { scittKey: log.pem }) =>
  verifyFile(
    Readable.from([Buffer.from(typeof content === "string" ? content : JSON.stringify(content))]),
    given,
  );
const detailOf = (verdict) => verdict.checks.find(({ name }) => name === "anchors").detail;

test("anchors verify, before or after the entries", async () => {
  for (const content of [file, canonicalize(file)]) {
    const verdict = await verify(content);
    expect(detailOf(verdict)).toContain(
      `14 entries. The service signed each receipt, that one at ${ISSUED_AT}`,
    );
    expect(verdict.proves.join()).toContain("service registered");
  }
});

test("without the service's key, the verdict does not vouch for the receipts", async () => {
  const verdict = await verify({ ...file, anchors: [{ ...late, receipt: early.receipt }] }, {});
  expect(detailOf(verdict)).toContain("receipts were not checked");
  expect(verdict.proves.join()).not.toContain("service");
  expect(verdict.does_not_prove.join()).toContain("That a service registered");
});

const second = (changes) => ({ anchors: [early, { ...late, ...changes }] });
test.each([
  ["another anchor's receipt", second({ receipt: early.receipt }), "anchor_invalid"],
  [
    "another anchor's statement and receipt",
    second({ ...early, checkpoint: late.checkpoint }),
    "anchor_invalid",
  ],
  ["another chain's anchor", second(anchorAt(14, { key: OTHER_KEY })), "anchor_invalid"],
  ["a statement that is not base 64", second({ statement: 7 }), "anchor_invalid"],
  ["a proof that is not hashes", second({ consistency: ["x"] }), "anchor_invalid"],
  ["another anchor's proof", second({ consistency: early.consistency }), "history_rewritten"],
  ["null for an anchor", { anchors: [null] }, "anchor_invalid"],
  ["anchors that are no list", { anchors: late }, "anchor_invalid"],
  ["its anchors removed", { anchors: undefined }, "anchor_missing"],
  ["its checkpoint removed", { checkpoint: undefined }, "checkpoint_missing"],
])("an export with %s is broken", async (_, changes, code) => {
  expect(await verify({ ...file, ...changes })).toMatchObject({ status: "broken", code });
});

test.each([
  ["rewritten", tamperings(sound).find(({ resigned }) => resigned).entries],
  ["cut short", sound.slice(0, -3)],
])("a history that the key's holder has %s passes, until an anchor is held against it", async (_, chain) => {
  const forged = exportOf(stored(chain));
  expect((await verify(forged, {})).ok).toBe(true);
  const anchors = [anchorAt(14, { chain })];
  expect(await verify({ ...forged, anchors }, {})).toMatchObject({ code: "history_rewritten" });
});

test.each([
  ["a key that is none", file, "nonsense"],
  ["a call's receipt", { receipt: {} }, log.pem],
])("%s gives no verdict", async (_, content, scittKey) => {
  expect((await verify(content, { scittKey })).status).toBe("unreadable");
});
