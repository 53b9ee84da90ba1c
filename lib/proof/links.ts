import { type Entry, GENESIS, type Head, linkOf } from "@/lib/chap/link";
import { type Fault, fault } from "./verdict";

/** Recomputes a chain's links, an entry at a time. */
export class Links implements Head {
  length: number;
  hash: string;
  #fault: Fault | undefined;
  // Where a `prev_hash` is not its predecessor's link, either entry may be the changed one. The
  // predecessor is sound if anything further on was built upon the link that we computed for it.
  #heirs: string[] | undefined;

  constructor({ length, hash }: Head = { length: 0, hash: GENESIS }) {
    this.length = length;
    this.hash = hash;
  }

  /** Returns the entry's link, for as long as the chain holds together. */
  add(entry: Entry | Fault): string | undefined {
    if (this.#fault) return undefined;
    if (this.#heirs) {
      if ("prevHash" in entry && this.#heirs.includes(entry.prevHash)) this.#fault = unlinked(this.length);
    } else if ("code" in entry) {
      this.#fault = entry;
    } else if (entry.seq !== this.length) {
      this.#fault = fault("entry_missing", this.length, `Entry ${this.length} is missing or out of place.`);
    } else if (entry.prevHash !== this.hash) {
      this.#heirs = [this.hash, linkOf(entry.envelope, this.hash)];
    } else {
      this.hash = linkOf(entry.envelope, this.hash);
      this.length++;
      return this.hash;
    }
    return undefined;
  }

  /** Moves from `start` to `end` of entries that were linked elsewhere. False unless it stands at `start`. */
  leap(start: Head, end: Head): boolean {
    if (this.faultAgainst(start)) return false;
    ({ length: this.length, hash: this.hash } = end);
    return true;
  }

  /** The first fault, given whatever is known of where the chain should end. */
  faultAgainst({ length: expected = this.length, hash: head }: Partial<Head>): Fault | undefined {
    const { length } = this;
    if (this.#fault) return this.#fault;
    if (this.#heirs) {
      return length === 0 || this.#heirs.includes(head ?? "") ? unlinked(length) : altered(length - 1);
    }
    if (length < expected) {
      return fault("entry_missing", length, `Entry ${length} is missing: the chain ends too soon.`);
    }
    if (length > expected)
      return fault("entry_extra", expected, `Entry ${expected} lies beyond the chain's head.`);
    return head === undefined || head === this.hash ? undefined : altered(Math.max(0, length - 1));
  }
}

function unlinked(seq: number): Fault {
  return fault("entry_unlinked", seq, `Entry ${seq} does not link to what comes before it.`);
}

function altered(seq: number): Fault {
  return fault("entry_altered", seq, `Entry ${seq} does not hash to the link that was recorded for it.`);
}
