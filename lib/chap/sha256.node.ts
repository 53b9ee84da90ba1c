import { hash } from "node:crypto";

/** SHA-256 of the text's UTF-8, in hex. Imported as `#sha256`, which picks this or the browser's. */
export function sha256(text: string): string {
  return hash("sha256", text);
}
