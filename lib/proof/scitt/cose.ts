// COSE_Sign1, from RFC 9052: the envelope of both a statement and a receipt.
import { decode, encode, Tagged } from "cborg";
import { Problem } from "@/lib/problem";

export const HEADER = {
  algorithm: 1,
  critical: 2,
  contentType: 3,
  keyId: 4,
  claims: 15,
  dataStructure: 395,
  proofs: 396,
} as const;

export const CLAIM = { issuer: 1, subject: 2, issuedAt: 6 } as const;

const SIGN1_TAG = 18;
const UNDERSTOOD: unknown[] = Object.values(HEADER);

export type Header = Map<unknown, unknown>;

export interface PublicKey {
  /** The COSE ids of the one algorithm that this key signs with. */
  algorithms: readonly number[];
  verify(signature: Uint8Array, message: Uint8Array): boolean;
}

export interface Sign1 {
  header: Header;
  /** Not signed, so anyone can have written it. */
  unprotected: Header;
  payload: Uint8Array | null;
  isSignedBy(key: PublicKey, payload: Uint8Array): boolean;
}

export const isBytes = (value: unknown): value is Uint8Array => value instanceof Uint8Array;

/** Undefined unless the bytes are one CBOR item and nothing more. */
export function readCbor(bytes: unknown): unknown {
  try {
    const options = { useMaps: true, rejectDuplicateMapKeys: true, tags: Tagged.preserve(SIGN1_TAG) };
    return isBytes(bytes) ? decode(bytes, options) : undefined;
  } catch {
    return undefined;
  }
}

export function memberOf(map: unknown, label: number): unknown {
  return map instanceof Map ? map.get(label) : undefined;
}

function toBeSigned(header: Uint8Array, payload: Uint8Array): Uint8Array {
  return encode(["Signature1", header, new Uint8Array(), payload]);
}

export function writeSign1(
  header: Header,
  payload: Uint8Array,
  sign: (message: Uint8Array) => Uint8Array,
): Uint8Array {
  const encoded = encode(header);
  return encode(new Tagged(SIGN1_TAG, [encoded, new Map(), payload, sign(toBeSigned(encoded, payload))]));
}

export function readSign1(bytes: Uint8Array, name: "statement" | "receipt"): Sign1 {
  const item = readCbor(bytes);
  const parts: unknown[] = item instanceof Tagged && Array.isArray(item.value) ? item.value : [];
  const [encoded, unprotected, payload, signature] = parts;
  const header = readCbor(encoded);
  const hasHeaders = isBytes(encoded) && header instanceof Map && unprotected instanceof Map;
  if (parts.length !== 4 || !hasHeaders || !(payload === null || isBytes(payload)) || !isBytes(signature)) {
    throw new Problem("invalid_input", `The ${name} is not a COSE_Sign1 message.`);
  }
  const critical: unknown = header.get(HEADER.critical) ?? [];
  if (!Array.isArray(critical) || !critical.every((label) => UNDERSTOOD.includes(label))) {
    throw new Problem("invalid_input", `The ${name} has a critical header that is not understood.`);
  }
  return {
    header,
    unprotected,
    payload,
    isSignedBy: (key, signed) =>
      key.algorithms.includes(header.get(HEADER.algorithm)) &&
      key.verify(signature, toBeSigned(encoded, signed)),
  };
}
