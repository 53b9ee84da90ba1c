import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { sha256 } from "#sha256";

export function newId(prefix: string): string {
  // Time first, so that new rows land together at the end of their index.
  return `${prefix}_${Date.now().toString(36)}${randomBytes(8).toString("hex")}`;
}

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** Tokens are 256 random bits, so a fast hash is as safe as a slow one. */
export function hashToken(token: string): string {
  return sha256(token);
}

export function tokensMatch(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashToken(a)), Buffer.from(hashToken(b)));
}

/** A secret for one purpose, which gives away nothing of the root or of the others. */
export function deriveSecret(root: string, purpose: string): string {
  return createHmac("sha256", root).update(purpose).digest("base64url");
}
