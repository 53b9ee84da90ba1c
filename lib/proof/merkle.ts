// The Merkle tree of RFC 6962. Hashes are hex throughout.
import { sha256, sha256OfHex } from "#sha256";
import type { Entry } from "@/lib/chap/link";

export interface TreeHead {
  size: number;
  root: string;
}

/** The leaves from `start` up to, but not including, `end`. */
export type Span = readonly [start: number, end: number];

export function leafHash(leaf: string): string {
  return sha256(`\0${leaf}`);
}

/** An entry's leaf covers what its link does not. This is canonical JSON, spelled out for speed. */
export function leafOf({ arrived, recordedBy, seq }: Entry, link: string): string {
  const [when, by] = [JSON.stringify(arrived), JSON.stringify(recordedBy)];
  return leafHash(`{"arrived":${when},"hash":"${link}","recorded_by":${by},"seq":${seq}}`);
}

function nodeHash(left: string, right: string): string {
  return sha256OfHex(`01${left}${right}`);
}

/** A growing tree that keeps only its peaks: the roots of its perfect subtrees, largest first. */
export class Tree {
  constructor(
    public size = 0,
    readonly peaks: string[] = [],
    /** Hears of each node as it becomes complete. A leaf has height 0. */
    private readonly onNode?: (height: number, hash: string) => void,
  ) {}

  /** Takes a leaf, or the root of as many as `width`: a power of two that divides the tree's size. */
  append(node: string, width = 1): void {
    let [hash, height, index] = [node, 31 - Math.clz32(width), this.size / width];
    this.onNode?.(height, hash);
    for (this.size += width; index % 2 === 1; index = (index - 1) / 2) {
      hash = nodeHash(this.peaks.pop() ?? "", hash);
      height++;
      this.onNode?.(height, hash);
    }
    this.peaks.push(hash);
  }

  get root(): string {
    return this.peaks.length === 0
      ? sha256("")
      : this.peaks.reduceRight((right, left) => nodeHash(left, right));
  }
}

export function rootOf(leaves: readonly string[]): string {
  const tree = new Tree();
  for (const leaf of leaves) tree.append(leaf);
  return tree.root;
}

/** The subtrees beside the way down to a leaf, or to the first subtree that `isGoal`. Lowest first. */
function descend(
  index: number,
  size: number,
  isGoal: (span: Span) => boolean,
): { goal: Span; beside: Span[] } {
  let [start, end] = [0, size];
  const beside: Span[] = [];
  while (!isGoal([start, end])) {
    let width = 1;
    while (width * 2 < end - start) width *= 2;
    const middle = start + width;
    beside.unshift(index < middle ? [middle, end] : [start, middle]);
    [start, end] = index < middle ? [start, middle] : [middle, end];
  }
  return { goal: [start, end], beside };
}

/** The subtrees whose hashes make up an inclusion proof. */
export function inclusionSpans(index: number, size: number): Span[] {
  return descend(index, size, ([start, end]) => end - start <= 1).beside;
}

/** The subtrees whose hashes make up a consistency proof, for 0 < `oldSize` ≤ `size`. */
export function consistencySpans(oldSize: number, size: number): Span[] {
  const { goal, beside } = descend(oldSize - 1, size, ([, end]) => end === oldSize);
  // A subtree that starts at 0 is the old tree itself, whose root the verifier has.
  return goal[0] === 0 ? beside : [goal, ...beside];
}

export function provesInclusion(
  proof: readonly string[],
  index: number,
  leaf: string,
  head: TreeHead,
): boolean {
  return rootFromInclusion(proof, index, leaf, head.size) === head.root;
}

/** The root that an inclusion proof leads to, unless it is no proof for that place in a tree of that size. */
export function rootFromInclusion(
  proof: readonly string[],
  index: number,
  leaf: string,
  size: number,
): string | undefined {
  if (!Number.isSafeInteger(index) || index < 0 || index >= size) return undefined;
  const spans = inclusionSpans(index, size);
  let hash = leaf;
  for (const [i, [start]] of spans.entries()) {
    const sibling = proof[i] ?? "";
    hash = start < index ? nodeHash(sibling, hash) : nodeHash(hash, sibling);
  }
  return proof.length === spans.length ? hash : undefined;
}

export function provesConsistency(proof: readonly string[], old: TreeHead, head: TreeHead): boolean {
  if (old.size < 1 || old.size > head.size) return false;
  const spans = consistencySpans(old.size, head.size);
  let [before, after] = [old.root, old.root];
  for (const [i, [start, end]] of spans.entries()) {
    const hash = proof[i] ?? "";
    if (end === old.size) [before, after] = [hash, hash];
    else if (start < old.size) [before, after] = [nodeHash(hash, before), nodeHash(hash, after)];
    else after = nodeHash(after, hash);
  }
  return proof.length === spans.length && before === old.root && after === head.root;
}
