import { sha256 } from "#sha256";
import { canonicalize } from "./canonical";

/** The `prev_hash` of a chain's first entry. */
export const GENESIS = `sha256:${"0".repeat(64)}`;

/** An entry as it is stored: `envelope` is the exact text that was hashed. */
export interface Entry {
  seq: number;
  arrived: string;
  envelope: string;
  prevHash: string;
  recordedBy: string;
}

/** Where a chain ends: how many entries it has, and the link of the last. */
export interface Head {
  length: number;
  hash: string;
}

export function linkOf(canonicalEnvelope: string, prevHash: string): string {
  return `sha256:${sha256(canonicalEnvelope + prevHash)}`;
}

export function digestOf(value: unknown): string {
  return `sha256:${sha256(canonicalize(value))}`;
}

const CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** `task.create` does not hold the id that it yields, so ours is the first 130 bits of its link. */
export function taskIdOf(link: string): string {
  const bits = BigInt(`0x${link.slice("sha256:".length)}`) >> 126n;
  const digits = [...bits.toString(32).padStart(26, "0")];
  return `tsk_${digits.map((digit) => CROCKFORD[Number.parseInt(digit, 32)]).join("")}`;
}
