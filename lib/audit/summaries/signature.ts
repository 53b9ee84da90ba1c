// A signature is a Bloom filter of every run of two, three and four characters in a section's text.
// It may say that a word is there which is not, but never the reverse.
import { casesOf, wordsIn } from "@/lib/db/words";

export const SIGNATURE = "signature";
/** The entries that share a signature. They set about a third of its bits. */
export const SECTION = 128;
/** It fits in one of Postgres's pages. */
const MAX_BYTES = 7900;
/** More would rule out no more sections. */
const MAX_HASHES = 40;
/** Each run sets two bits. */
const FIRST = 0x1e3779b1;
const SECOND = 0x2c1b3c6d;

export class Signature {
  readonly bits: Uint8Array;
  /** Windows that were lately added. Most of an entry repeats the one before it, and can be passed over. */
  readonly #recent = new Int32Array(2 ** 14);

  /** Each of a block's sections has a size of its own, so two hashes that collide in one part in the next. */
  constructor(section: number) {
    this.bits = new Uint8Array(MAX_BYTES - section);
  }

  add(text: string): void {
    const signature = this.bits;
    const recent = this.#recent;
    for (let at = 0, window = 0; at < text.length; at++) {
      window = slide(window, text.charCodeAt(at));
      const slot = hashOf(window, 4, FIRST) >> 16;
      if (recent[slot] === window) continue;
      recent[slot] = window;
      for (let length = 2; length <= 4; length++) {
        setBit(signature, hashOf(window, length, FIRST));
        setBit(signature, hashOf(window, length, SECOND));
      }
    }
  }
}

function setBit(signature: Uint8Array, hash: number): void {
  const bit = hash % (signature.length << 3);
  signature[bit >> 3] = (signature[bit >> 3] as number) | (1 << (bit & 7));
}

/** What the signature of any text with these words holds. Each stands for the bit `hash % bits`. */
export function hashesOf(words: string): number[] {
  const pieces = wordsIn(words).flatMap((word) =>
    [...word]
      .map((character) => (foldsAlike(character) ? character : " "))
      .join("")
      .split(" "),
  );
  const hashes = new Set<number>();
  // The longest runs first, since they rule out most. Pairs tell nothing more of a longer piece.
  for (const length of [4, 3, 2]) {
    for (const piece of pieces.filter((each) => length > 2 || each.length === 2)) {
      for (let at = 0, window = 0; at < piece.length; at++) {
        window = slide(window, piece.charCodeAt(at));
        if (at + 1 >= length) hashes.add(hashOf(window, length, FIRST)).add(hashOf(window, length, SECOND));
      }
    }
  }
  const stride = Math.ceil(hashes.size / MAX_HASHES);
  return [...hashes].filter((_, index) => index % stride === 0);
}

/** A window holds the last four code units, each folded into a byte. */
function slide(window: number, unit: number): number {
  return (window << 8) | fold(unit);
}

/** A hash, in 30 bits, of the end of a window. */
function hashOf(window: number, length: number, multiplier: number): number {
  return Math.imul(window & (-1 >>> (32 - 8 * length)), multiplier) >>> 2;
}

/**
 * In ASCII, Latin-1, Greek and Cyrillic, most letters lie 32 from their capitals. Unicode's own tables would
 * make a signature depend on the release of Node that made it.
 */
function fold(unit: number): number {
  if (unit < 0x80) return unit | 0x20;
  return 0x80 | (unit < 0x500 ? unit & 0x1f : (unit ^ (unit >> 7)) & 0x7f);
}

function foldsAlike(character: string): boolean {
  const folded = (form: string): string =>
    form
      .split("")
      .map((unit) => fold(unit.charCodeAt(0)))
      .join();
  return casesOf(character).every((form) => folded(form) === folded(character));
}
