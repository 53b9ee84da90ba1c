import { Readable } from "node:stream";
import { base64 } from "@scure/base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalize } from "@/lib/chap/canonical";
import { OPERATOR } from "@/lib/chap/envelope";
import { taskIdOf } from "@/lib/chap/link";
import { exportOf, Forger, headOf, KEY, leavesOf, SAM, sign, soundChain, stored } from "@/test/chains";
import { attempt, damagedBytes, damagedText, damagedValue, fuzz, JSON_TOKENS } from "@/test/fuzz";
import { ISSUED_AT, Log } from "@/test/scitt";
import { openCheckpoint, readCheckpoint, toBase64 } from "./checkpoint";
import { inclusionSpans, rootOf } from "./merkle";
import { readServiceKeys } from "./scitt/keys";
import { openReceipt } from "./scitt/receipt";
import { openStatement, statementOf } from "./scitt/statement";
import { verifyFile } from "./verify-file";

const sound = soundChain();
const note = sign(sound);
const log = new Log();
const statement = statementOf(note, KEY);
const receipt = log.receiptFor(statement);
const anchor = {
  checkpoint: note,
  statement: base64.encode(statement),
  receipt: base64.encode(receipt),
  consistency: [],
};

const exported = exportOf(stored(sound), { anchors: [anchor] });
const { audit, ...seal } = exported;
const proofOf = (seq) =>
  inclusionSpans(seq, sound.length).map((span) => toBase64(rootOf(leavesOf(sound).slice(...span))));
const ofOneCall = {
  checkpoint: note,
  receipt: {
    task_id: taskIdOf(headOf(sound.slice(0, 6))),
    entries: audit.slice(5, 9).map((entry) => ({ entry, proof: proofOf(entry.seq) })),
  },
};
const lines = audit.with(0, { ...audit[0], ...seal }).map((entry) => JSON.stringify(entry));
const files = [JSON.stringify(exported), JSON.stringify(ofOneCall, null, 1), lines.join("\n")];

const verify = (content, given = { key: KEY.verifierKey }) =>
  verifyFile(Readable.from([Buffer.from(content)]), given);

/** It gives a verdict without crashing, and vouches for nothing that the key did not sign. */
async function isJudged(content) {
  const verdict = await verify(content);
  if (!verdict.ok) return expect(verdict.reason).toMatch(/\w/);
  const heads = verdict.subject === "receipt" ? [6, 7, 8, 9] : [sound.length];
  expect(heads.map((size) => headOf(sound.slice(0, size)))).toContain(verdict.head);
}

test("the files that are damaged below are sound", async () => {
  for (const file of [...files, resigned(envelopes)]) expect(await verify(file)).toMatchObject({ ok: true });
});

const fileBytes = fc.constantFrom(...files.map((file) => Buffer.from(file)));
fuzz("a file with damaged bytes", damagedBytes(fileBytes, JSON_TOKENS), isJudged, 200);
fuzz(
  "a file with damaged values",
  damagedValue(fc.constantFrom(exported, ofOneCall)).map(JSON.stringify),
  isJudged,
  200,
);

const chain = new Forger([
  { name: "Large", action: "deny", when: [{ path: "/amount", op: "gt", value: 900 }] },
]);
const diff = [{ op: "replace", path: "/args/amount", value: 5 }];
chain.add("decide.override", SAM, { ...chain.submit(), diff, rationale: "r", intent_preserved: true });
chain.add("countersign.stop", OPERATOR, { reason: "r" });
const envelopes = chain.entries.map((entry) => JSON.parse(entry.envelope));

/** What someone who holds the key could make of any envelopes. */
function resigned(list) {
  const entries = [];
  for (const [seq, envelope] of list.entries()) {
    entries.push({
      ...(chain.entries[seq] ?? chain.entries[0]),
      seq,
      envelope: canonicalize(envelope),
      prevHash: headOf(entries),
    });
  }
  return JSON.stringify(exportOf(stored(entries)));
}

fuzz(
  "damaged envelopes that are well signed get past the signature to a verdict",
  damagedValue(fc.constant(envelopes)),
  async (damaged) => {
    const verdict = await verify(resigned(damaged));
    expect(verdict.checks.find(({ name }) => name === "signature").status).toBe("passed");
  },
  200,
);

const noteTokens = ["\n", "\n\n", "— ", "+", "0", "=", " "].map((token) => Buffer.from(token));
fuzz(
  "a damaged checkpoint or key opens to the same head, or not at all",
  fc.oneof(
    fc.tuple(damagedText(fc.constant(note), noteTokens), fc.constant(KEY.verifierKey)),
    fc.tuple(fc.constant(note), damagedText(fc.constant(KEY.verifierKey), noteTokens)),
  ),
  ([text, key]) => expect([undefined, readCheckpoint(note)]).toContainEqual(openCheckpoint(text, key)),
  500,
);

// The heads of endless, huge and tagged items, a float that is not a number, and deep nesting.
const cborTokens = [
  "5f",
  "9f",
  "bf",
  "ff",
  "1bffffffffffffffff",
  "5affffffff",
  "9affffffff",
  "d2",
  "f97e00",
  "f6",
  "81".repeat(20_000),
].map((hex) => Buffer.from(hex, "hex"));
const keys = readServiceKeys(log.pem);

fuzz(
  "a damaged statement holds the same note, or is refused",
  damagedBytes(fc.constant(statement), cborTokens),
  (bytes) => expect([undefined, note]).toContain(attempt(() => openStatement(bytes, KEY.verifierKey))),
  300,
);

fuzz(
  "a damaged receipt gives the same time, or is refused",
  damagedBytes(fc.constant(receipt), cborTokens),
  (bytes) =>
    expect([undefined, ISSUED_AT]).toContain(attempt(() => openReceipt(bytes, statement, keys).issuedAt)),
  300,
);

fuzz(
  "a damaged service key is refused, or is one that can be used",
  damagedText(fc.constant(log.pem), noteTokens),
  (pem) =>
    expect([undefined, ISSUED_AT]).toContain(
      attempt(() => openReceipt(receipt, statement, readServiceKeys(pem) ?? []).issuedAt),
    ),
  200,
);
