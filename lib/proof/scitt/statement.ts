// A checkpoint as a SCITT signed statement.
import { hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { Problem } from "@/lib/problem";
import { readKey, type SigningKey } from "../checkpoint";
import { CLAIM, HEADER, readSign1, writeSign1 } from "./cose";
import { EDDSA, ed25519Key } from "./keys";

/**
 * The headers repeat what the note says, and so disclose nothing more. They hold no time, so that a
 * checkpoint that has to be sent again is the same statement.
 */
export function statementOf(note: string, key: SigningKey): Uint8Array {
  const claims = new Map([
    [CLAIM.issuer, key.origin],
    [CLAIM.subject, key.origin],
  ]);
  const header = new Map<number, unknown>([
    [HEADER.algorithm, EDDSA],
    [HEADER.contentType, "text/plain; charset=utf-8"],
    [HEADER.keyId, hexToBytes(key.id)],
    [HEADER.claims, claims],
  ]);
  // What COSE signs starts with the byte 0x84, as no UTF-8 does, so it can never pass for a note.
  return writeSign1(header, utf8ToBytes(note), (message) => key.signBytes(message));
}

/** The note in a statement that this key signed. */
export function openStatement(statement: Uint8Array, verifierKey: string): string {
  const { payload, isSignedBy } = readSign1(statement, "statement");
  const signer = readKey(verifierKey);
  if (!payload || !signer || !isSignedBy(ed25519Key(signer.key), payload)) {
    throw new Problem("invalid_input", "The statement was not signed with the chain's key.");
  }
  return new TextDecoder().decode(payload);
}
