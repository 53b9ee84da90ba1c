import { hash } from "node:crypto";

/** SHA-256 of bytes, or of text as UTF-8, in hex. Imported as `#sha256`, which picks this or the browser's. */
export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** Of the bytes that `hex` spells. */
export function sha256OfHex(hex: string): string {
  return sha256(Buffer.from(hex, "hex"));
}
