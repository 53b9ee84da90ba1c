import { sha256 as hash } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();

/** Not WebCrypto: that is asynchronous, and absent from pages served over plain HTTP. */
export function sha256(text: string): string {
  return bytesToHex(hash(encoder.encode(text)));
}
