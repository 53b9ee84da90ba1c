import { verify } from "node:crypto";
import { decode, encode } from "cborg";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Problem } from "@/lib/problem";
import "@/test/arbitraries";
import { KEY, OTHER_KEY, sign, soundChain } from "@/test/chains";
import { ed25519Pem } from "./keys";
import { openStatement, statementOf } from "./statement";

const note = sign(soundChain());
const statement = statementOf(note, KEY);

test("a statement is a tagged COSE_Sign1 of the checkpoint, and holds nothing else", () => {
  expect(statement[0]).toBe(0xd2);
  const [header, unprotected, payload, signature] = decode(statement.subarray(1), { useMaps: true });
  expect([...decode(header, { useMaps: true })]).toEqual([
    [1, -8],
    [3, "text/plain; charset=utf-8"],
    [4, new Uint8Array(Buffer.from(KEY.verifierKey.split("+")[1], "hex"))],
    [15, new Map([1, 2].map((claim) => [claim, "countersign/wsp_test"]))],
  ]);
  expect([unprotected.size, Buffer.from(payload).toString()]).toEqual([0, note]);
  const signed = encode(["Signature1", header, new Uint8Array(), payload]);
  expect(verify(null, signed, ed25519Pem(KEY.publicKey), signature)).toBe(true);
});

test("it opens with the chain's key and no other", () => {
  expect(openStatement(statement, KEY.verifierKey)).toBe(note);
  expect(() => openStatement(statement, OTHER_KEY.verifierKey)).toThrow("not signed with the chain's key");
});

test("with any bit flipped it is refused", () => {
  const holds = (at, bit) => {
    const changed = statement.with(at, statement[at] ^ (1 << bit));
    expect(() => openStatement(changed, KEY.verifierKey)).toThrow(Problem);
  };
  fc.assert(fc.property(fc.nat(statement.length - 1), fc.nat(7), holds), { numRuns: 400 });
});
