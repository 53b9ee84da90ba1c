// A signature is a Bloom filter of every run of two, three and four characters in a section's text.
// It may say that a word is there which is not, but never the reverse.
import { casesOf, wordsIn } from "@/lib/db/words";

export const SIGNATURE = "signature";
/** The entries that share a signature. They set about a fifth of its bits. */
export const SECTION = 128;
/** It fits in one of Postgres's pages. */
const MAX_BYTES = 7900;
/** More would rule out no more sections. */
const MAX_GRAMS = 48;

export class Signature {
  readonly bits: Uint8Array;
  /** Windows that were lately added. Most of an entry repeats the one before it, and can be passed over. */
  readonly #recent = new Int32Array(2 ** 12);

  /** Each of a block's sections has a size of its own, so two grams that collide in one part in the next. */
  constructor(section: number) {
    this.bits = new Uint8Array(MAX_BYTES - section);
  }

  add(text: string): void {
    for (let at = 0, window = 0; at < text.length; at++) {
      window = slide(window, text.charCodeAt(at));
      const slot = gramOf(window, 4) >> 18;
      if (this.#recent[slot] === window) continue;
      this.#recent[slot] = window;
      for (let length = 2; length <= 4; length++) {
        const bit = gramOf(window, length) % (this.bits.length * 8);
        this.bits[bit >> 3] = (this.bits[bit >> 3] as number) | (1 << (bit & 7));
      }
    }
  }
}

/** Grams that are in every text that holds these words. Each stands for the bit `gram % bits`. */
export function gramsOf(words: string): number[] {
  const grams = new Set<number>();
  for (const word of wordsIn(words)) {
    const pieces = [...word].map((character) => (foldsAlike(character) ? character : " ")).join("");
    for (const piece of pieces.split(" ")) {
      for (let at = 0, window = 0; at < piece.length; at++) {
        window = slide(window, piece.charCodeAt(at));
        for (let length = 2; length <= Math.min(at + 1, 4); length++) grams.add(gramOf(window, length));
      }
    }
  }
  const stride = Math.ceil(grams.size / MAX_GRAMS);
  return [...grams].filter((_, index) => index % stride === 0);
}

/** A window holds the last four code units, each folded into a byte. */
function slide(window: number, unit: number): number {
  return (window << 8) | fold(unit);
}

/** A hash, in 30 bits, of the end of a window. */
function gramOf(window: number, length: number): number {
  return Math.imul(window << (32 - 8 * length), 0x9e3779b1) >>> 2;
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
