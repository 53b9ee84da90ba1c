// C2SP's tlog-checkpoint, in a signed-note with an Ed25519 signature.
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64 } from "@scure/base";
import { sha256 } from "#sha256";
import type { TreeHead } from "./merkle";

/** A checkpoint's origin is also the name of the key that signs it. */
export interface Checkpoint extends TreeHead {
  origin: string;
}

const ED25519 = Uint8Array.of(1);
const HASH = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=";
const VERIFIER_KEY = /^([^\s+]+)\+([0-9a-f]{8})\+(A[Q-Za-f][A-Za-z0-9+/]{42})$/;
const BODY = new RegExp(`^([^\\n]+)\\n([1-9]\\d{0,14})\\n(${HASH})\\n`);
/** A key's id and an Ed25519 signature. Lines of other lengths are other signers', such as witnesses. */
const SIGNATURE = /^— (\S+) ([A-Za-z0-9+/]{90}[AEIMQUYcgkosw048]=)$/gm;
const MAX_NOTE_LENGTH = 16_384;

export const BASE64_HASH = new RegExp(`^${HASH}$`);
export const toBase64 = (hash: string): string => base64.encode(hexToBytes(hash));
export const fromBase64 = (hash: string): string => bytesToHex(base64.decode(hash));

export class SigningKey {
  readonly verifierKey: string;
  readonly id: string;
  readonly publicKey: Uint8Array;
  readonly #seed: Uint8Array;

  constructor(
    readonly origin: string,
    seed: Uint8Array,
  ) {
    this.publicKey = ed25519.getPublicKey(seed);
    const key = concatBytes(ED25519, this.publicKey);
    this.#seed = seed;
    this.id = keyId(origin, key);
    this.verifierKey = `${origin}+${this.id}+${base64.encode(key)}`;
  }

  sign({ size, root }: TreeHead): string {
    const text = `${this.origin}\n${size}\n${toBase64(root)}\n`;
    const signature = concatBytes(hexToBytes(this.id), this.signBytes(utf8ToBytes(text)));
    return `${text}\n— ${this.origin} ${base64.encode(signature)}\n`;
  }

  signBytes(message: Uint8Array): Uint8Array {
    return ed25519.sign(message, this.#seed);
  }
}

function keyId(name: string, key: Uint8Array): string {
  return sha256(concatBytes(utf8ToBytes(`${name}\n`), key)).slice(0, 8);
}

export function readKey(verifierKey: string): { name: string; id: string; key: Uint8Array } | undefined {
  const [, name, id, encoded] = VERIFIER_KEY.exec(verifierKey) ?? [];
  if (!name || !encoded) return undefined;
  const key = base64.decode(encoded);
  return keyId(name, key) === id ? { name, id, key: key.subarray(1) } : undefined;
}

export function isVerifierKey(text: string): boolean {
  return readKey(text) !== undefined;
}

/** What a note says, whoever signed it. */
export function readCheckpoint(note: string): Checkpoint | undefined {
  const [, origin, size, root] = (note.length <= MAX_NOTE_LENGTH && BODY.exec(note)) || [];
  return origin && root ? { origin, size: Number(size), root: fromBase64(root) } : undefined;
}

/** What a note says, if this key signed it. */
export function openCheckpoint(note: string, verifierKey: string): Checkpoint | undefined {
  const [checkpoint, signer] = [readCheckpoint(note), readKey(verifierKey)];
  if (!checkpoint || checkpoint.origin !== signer?.name) return undefined;
  const end = note.lastIndexOf("\n\n") + 1;
  const text = utf8ToBytes(note.slice(0, end));
  const signed = [...note.slice(end).matchAll(SIGNATURE)].some(([, name, encoded = ""]) => {
    const bytes = base64.decode(encoded);
    if (name !== signer.name || bytesToHex(bytes.subarray(0, 4)) !== signer.id) return false;
    return ed25519.verify(bytes.subarray(4), text, signer.key, { zip215: false });
  });
  return signed ? checkpoint : undefined;
}
