import { sha256 as hash } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();
// Allocating a hasher, or the bytes of a short text, costs more than hashing them.
const [fresh, hasher] = [hash.create(), hash.create()];
const digest = new Uint8Array(hash.outputLen);
const scratch = new Uint8Array(16 * 1024);

/** Not WebCrypto: that is asynchronous, and absent from pages served over plain HTTP. */
export function sha256(data: string | Uint8Array): string {
  fresh
    ._cloneInto(hasher)
    .update(typeof data === "string" ? utf8(data) : data)
    .digestInto(digest);
  return bytesToHex(digest);
}

function utf8(text: string): Uint8Array {
  const { read, written } = encoder.encodeInto(text, scratch);
  return read === text.length ? scratch.subarray(0, written) : encoder.encode(text);
}

/** Of the bytes that `hex` spells. */
export function sha256OfHex(hex: string): string {
  return sha256(hexToBytes(hex));
}
