import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalize } from "@/lib/chap/canonical";
import { GENESIS, linkOf } from "@/lib/chap/link";
import "@/test/arbitraries";
import { exportOf, Forger, KEY, OTHER_KEY, sign, soundChain, stored } from "@/test/chains";
import { verifyFile } from "./verify-file";

const sound = soundChain();
const file = exportOf(stored(sound));
const text = JSON.stringify(file);
const { audit, id, ...seal } = file;
const lines = audit.with(0, { ...audit[0], ...seal }).map((entry) => JSON.stringify(entry));
const pinned = { key: KEY.verifierKey };

function verify(content, given, chunkSize = 100) {
  const bytes = Buffer.from(
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  return verifyFile(chunks(), given);
}

test.each([
  ["as it was written", text],
  ["as JSON Lines", `${lines.join("\n")}\n`],
  ["as JSON Lines gathered into an array", `[${lines.join(",")}]`],
  ["as JSON Lines with CRLF and blank lines", lines.join("\r\n\r\n")],
  ["with a BOM, indented, with CRLF", `\ufeff${JSON.stringify(file, null, 4).replaceAll("\n", "\r\n")}`],
  ["with its keys sorted", canonicalize(file)],
  [
    "escaped to ASCII",
    text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  ],
  ["with 100 spelled 100.0", text.replaceAll('"amount":100', '"amount":100.0')],
  ["as UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
])("an export verifies %s, however it is cut into chunks", async (_, content) => {
  for (const size of [1, 7, 65_536]) {
    expect(await verify(content, pinned, size)).toMatchObject({
      ok: true,
      entries: sound.length,
      head: file.chain_head,
    });
  }
});

const unsigned = { ...file, checkpoint: undefined };
// biome-ignore format: a table
test.each([
  ["a key given twice", text.replace('"amount":100', '"amount":900,"amount":100'), {}, { status: "unreadable" }],
  ["a second list of entries", { ...file, entries: [] }, {}, { status: "unreadable" }],
  ["a second document", text + text, {}, { status: "unreadable" }],
  ["a file cut short", text.slice(0, -20), {}, { status: "unreadable" }],
  ["bottomless nesting", "[".repeat(100_000), {}, { status: "unreadable" }],
  ["no entries", { audit: [] }, {}, { status: "unreadable" }],
  ["a mistyped key", file, { key: KEY.verifierKey.replace("test", "tost") }, { status: "unreadable" }],
  ["a filtered export", { audit: audit.slice(3, 6), filter: {}, partial: true }, {}, { ok: false, status: "partial" }],
  ["a number that only rounds to the right one", text.replace('"amount":100', '"amount":100.00000000000000001'), {}, { code: "entry_malformed", first_bad_seq: 5 }],
  ["an entry dressed as refused", { ...file, audit: audit.with(8, { ...audit[8], outcome: { status: "refused" } }) }, {}, { code: "entry_malformed", first_bad_seq: 8 }],
  ["another credential", text.replace("key:1", "key:2"), {}, { code: "root_mismatch" }],
  ["ours dressed as another coordinator's", text.replaceAll("recorded_by", "x"), {}, { code: "root_mismatch" }],
  ["every entry removed", { ...file, audit: [] }, {}, { code: "entry_missing", first_bad_seq: 0 }],
  ["JSON Lines without their last", lines.slice(0, -1).join("\n"), {}, { code: "entry_missing", first_bad_seq: 15 }],
  ["entries past the checkpoint", { ...file, checkpoint: sign(sound.slice(0, 9)) }, {}, { code: "entry_extra", first_bad_seq: 9 }],
  ["a checkpoint that is no text", { ...file, checkpoint: 1 }, {}, { code: "signature_invalid" }],
  ["another key's signature", { ...file, checkpoint: sign(sound, OTHER_KEY) }, {}, { code: "signature_invalid" }],
  ["another key", file, { key: OTHER_KEY.verifierKey }, { code: "key_changed" }],
  ["another key's earlier checkpoint", file, { checkpoint: sign(sound, OTHER_KEY) }, { code: "key_changed" }],
  ["no checkpoint, with a key", unsigned, pinned, { code: "checkpoint_missing" }],
  ["no checkpoint, without one", unsigned, {}, { ok: true, checkpoint: null }],
  ["an export made during an alarm", { ...unsigned, alarm: { reason: "r" } }, {}, { code: "alarm_raised" }],
  ["its own key", file, {}, { ok: true, checkpoint: { pinned: false } }],
  ["an earlier checkpoint from an email", file, { checkpoint: sign(sound.slice(0, 7)).replaceAll("\n", "\r\n").trim() }, { ok: true, checkpoint: { pinned: true } }],
])("judges %s", async (_, content, given, expected) => {
  expect(await verify(content, given)).toMatchObject(expected);
});

test("no damage to a byte of the entries or the seal passes, or crashes the verifier", () => {
  const evidence = Buffer.from(JSON.stringify({ audit, checkpoint: file.checkpoint }));
  return fc.assert(
    fc.asyncProperty(fc.nat(evidence.length - 5), fc.nat(255), async (at, byte) => {
      fc.pre(evidence[at] !== byte);
      expect((await verify(Buffer.from(evidence).fill(byte, at, at + 1), pinned, 4096)).ok).toBe(false);
    }),
    { numRuns: 400 },
  );
});

test("another coordinator's log verifies as links only, its refusals included", async () => {
  const call = { jsonrpc: "2.0", id: "1", method: "control.pause", params: { from: "human:a" } };
  const refusal = { request: call, outcome: { status: "refused", code: -32601 } };
  const first = linkOf(canonicalize(call), GENESIS);
  const entries = [
    { seq: 0, arrived: "then", envelope: call, prev_hash: GENESIS },
    { seq: 1, arrived: "then", ...refusal, prev_hash: first },
  ];
  const head = linkOf(canonicalize(refusal), first);
  for (const log of [entries, { entries, chain_head: head }, { jsonrpc: "2.0", result: { entries } }]) {
    expect(await verify(log)).toMatchObject({ ok: true, subject: "foreign_log", head, checkpoint: null });
  }
  refusal.outcome.code = -32011;
  expect(await verify({ entries, chain_head: head })).toMatchObject({ ok: false, first_bad_seq: 1 });
});

test("a file whose text a program has respelled is broken, and says what happened to it", async () => {
  const withOffsets = await verify(text.replaceAll('Z"', '+00:00"'));
  expect(withOffsets).toMatchObject({
    status: "broken",
    reason: expect.stringContaining("respelled its time"),
  });

  const chain = new Forger();
  chain.add("participant.join", "human:zoë@example.org", { type: "human" });
  chain.submit();
  const decomposed = JSON.stringify(exportOf(stored(chain.entries))).normalize("NFD");
  expect((await verify(decomposed)).reason).toContain("decomposed its accents");
  expect((await verify(text.replace('"amount":100', '"amount":900'))).reason).not.toContain("program");
});
