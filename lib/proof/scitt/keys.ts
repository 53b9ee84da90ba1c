import { ed25519 } from "@noble/curves/ed25519.js";
import { p256, p384 } from "@noble/curves/nist.js";
import { bytesToHex, concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { base64 } from "@scure/base";
import type { PublicKey } from "./cose";

export const EDDSA = -8;

const ED25519_PREFIX = "302a300506032b6570032100";
const PEM = /-----BEGIN PUBLIC KEY-----(.*?)-----END PUBLIC KEY-----/gs;

export function ed25519Key(point: Uint8Array): PublicKey {
  return {
    algorithms: [EDDSA, -19],
    verify: (signature, message) =>
      signature.length === 64 && ed25519.verify(signature, message, point, { zip215: false }),
  };
}

function ecdsaKey(curve: typeof p256, algorithms: number[], point: Uint8Array): PublicKey {
  return {
    algorithms,
    // COSE allows either of the two values of s.
    verify: (signature, message) =>
      signature.length === curve.lengths.signature &&
      curve.verify(signature, message, point, { lowS: false }),
  };
}

/** For each curve, a SubjectPublicKeyInfo is the same bytes of DER and then the point. */
const KINDS = [
  { prefix: ED25519_PREFIX, curve: ed25519, toKey: ed25519Key },
  {
    prefix: "3059301306072a8648ce3d020106082a8648ce3d030107034200",
    curve: p256,
    toKey: (point: Uint8Array) => ecdsaKey(p256, [-7, -9], point),
  },
  {
    prefix: "3076301006072a8648ce3d020106052b81040022036200",
    curve: p384,
    toKey: (point: Uint8Array) => ecdsaKey(p384, [-35, -51], point),
  },
];

export const KEY_FORMAT = "an Ed25519, P-256 or P-384 public key in PEM";

/** One key, or several for a service that has changed its key. Undefined if any cannot be read. */
export function readServiceKeys(text: string): PublicKey[] | undefined {
  const bodies = [...text.matchAll(PEM)].map(([, body = ""]) => body);
  const keys = (bodies.length > 0 ? bodies : [text]).map(readKey);
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

function readKey(body: string): PublicKey | undefined {
  try {
    // A file of settings often spells a line break as \n.
    const der = bytesToHex(base64.decode(body.replace(/\s|\\n/g, "")));
    const kind = KINDS.find(({ prefix }) => der.startsWith(prefix));
    const point = hexToBytes(der.slice(kind?.prefix.length));
    return kind?.curve.utils.isValidPublicKey(point) ? kind.toKey(point) : undefined;
  } catch {
    return undefined;
  }
}

export function ed25519Pem(point: Uint8Array): string {
  const body = base64.encode(concatBytes(hexToBytes(ED25519_PREFIX), point));
  return `-----BEGIN PUBLIC KEY-----\n${body}\n-----END PUBLIC KEY-----\n`;
}
