import { generateKeyPairSync } from "node:crypto";
import { encode } from "cborg";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Problem } from "@/lib/problem";
import "@/test/arbitraries";
import { ALGORITHMS, ISSUED_AT, Log } from "@/test/scitt";
import { readServiceKeys } from "./keys";
import { openReceipt } from "./receipt";

const statement = Buffer.from("a statement");
const log = new Log();
const open = (receipt, pem = log.pem) => openReceipt(receipt, statement, readServiceKeys(pem));

describe.each(Object.keys(ALGORITHMS))("with %s", (algorithm) => {
  const log = new Log(algorithm);

  test("a receipt opens, wherever in a log the statement or its digest is", () => {
    const holds = (size, place, digested) => {
      const receipt = log.sign(log.draft(statement, { size, index: place % size, digested }));
      expect(open(receipt, log.pem)).toEqual({ issuedAt: ISSUED_AT });
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 70 }), fc.nat(), fc.boolean(), holds), { numRuns: 40 });
  });

  test("it takes the service's key, which may be one of several", () => {
    const [receipt, other] = [log.receiptFor(statement), new Log(algorithm).pem];
    expect(() => open(receipt, other)).toThrow("not signed with the service's key");
    expect(open(receipt, other + log.pem).issuedAt).toBe(ISSUED_AT);
  });
});

const header = (label, value) => (draft) => ({ header: draft.header.set(label, value) });
// biome-ignore format: a table
test.each([
  ["another statement's", () => log.draft(Buffer.from("another")), "not for this statement"],
  ["another statement's, with its root attached", () => { const other = log.draft(Buffer.of(1)); return { ...other, payload: other.root }; }, "not for this statement"],
  ["with another root attached", () => ({ payload: Buffer.alloc(32) }), "not for this statement"],
  ["with another index", () => ({ index: 5 }), "not for this statement"],
  ["with an index past the end", () => ({ index: 7 }), "not for this statement"],
  ["with a path cut short", ({ path }) => ({ path: path.slice(1) }), "not for this statement"],
  ["with a path too long", ({ path }) => ({ path: [...path, path[0]] }), "not for this statement"],
  ["that names another algorithm", header(1, -7), "not signed"],
  ["with a short hash", ({ path }) => ({ path: path.with(0, Buffer.of(1)) }), "malformed"],
  ["with a size past 2^53", () => ({ size: 2n ** 60n }), "malformed"],
  ["with no proof", () => ({ copies: 0 }), "malformed"],
  ["padded with proofs", () => ({ copies: 5 }), "malformed"],
  ["from another kind of log", header(395, 2), "RFC 9162"],
  ["with an unknown critical header", header(2, [99]), "critical"],
  ["with text for a payload", () => ({ payload: "root" }), "not a COSE_Sign1"],
])("a well-signed receipt %s is refused", (_, change, reason) => {
  const draft = log.draft(statement);
  expect(() => open(log.sign({ ...draft, ...change(draft) }))).toThrow(reason);
});

test.each([
  ["its own root attached", ({ root }) => ({ payload: root }), ISSUED_AT],
  ["a critical header that is understood", header(2, [395]), ISSUED_AT],
  ["no time", header(15, new Map()), null],
  ["a time that no calendar holds", header(15, new Map([[6, 1e15]])), null],
])("a receipt with %s opens", (_, change, issuedAt) => {
  const draft = log.draft(statement);
  expect(open(log.sign({ ...draft, ...change(draft) }))).toEqual({ issuedAt });
});

test("a receipt with any bit flipped, or cut anywhere, is refused", () => {
  // A tree's size is not signed, but with this one every other size needs a path of another length.
  const receipt = log.sign(log.draft(statement, { size: 2, index: 1 }));
  const holds = (at, bit) => {
    expect(() => open(receipt.with(at, receipt[at] ^ (1 << bit)))).toThrow(Problem);
    expect(() => open(receipt.subarray(0, at))).toThrow(Problem);
  };
  fc.assert(fc.property(fc.nat(receipt.length - 1), fc.nat(7), holds), { numRuns: 400 });
});

test.each([
  ["a byte after the end", Buffer.concat([log.receiptFor(statement), Buffer.of(0)])],
  ["no tag", log.receiptFor(statement).subarray(1)],
  ["JSON", Buffer.from('{"receipt": true}')],
  ["a CBOR map", encode({ Status: "running" })],
  ["arrays nested without end", Buffer.alloc(100_000, 0x81)],
])("bytes with %s are no receipt", (_, bytes) => {
  expect(() => open(bytes)).toThrow("not a COSE_Sign1");
});

test.each([
  ["on one line, with \\n", log.pem.replaceAll("\n", "\\n")],
  ["with CRLF", log.pem.replaceAll("\n", "\r\n")],
  ["without its armour", log.pem.split("\n")[1]],
])("a key is read %s", (_, text) => {
  expect(open(log.receiptFor(statement), text).issuedAt).toBe(ISSUED_AT);
});

const otherCurve = generateKeyPairSync("ec", { namedCurve: "secp256k1" }).publicKey;
test.each([
  ["nothing", ""],
  ["a key cut short", log.pem.split("\n")[1].slice(0, -4)],
  ["a private key", generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" })],
  ["a good key and one on another curve", log.pem + otherCurve.export({ type: "spki", format: "pem" })],
])("%s is no service's key", (_, text) => {
  expect(readServiceKeys(text)).toBeUndefined();
});
