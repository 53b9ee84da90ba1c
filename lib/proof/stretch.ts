import type { Entry } from "@/lib/chap/link";
import { Tree } from "./merkle";
import { type Stretch, Walk } from "./walk";

/** Walks entries apart from the rest of their chain, as another thread can. Undefined unless they are sound. */
export function checkStretch(entries: IterableIterator<Entry>): Stretch | undefined {
  const first: Entry | undefined = entries.next().value;
  if (!first) return undefined;
  const start = { length: first.seq, hash: first.prevHash };
  const walk = new Walk({ from: { ...start, tree: new Tree() } });
  walk.add(first);
  for (const entry of entries) walk.add(entry);

  const { links, tree, timeFault, differing } = walk;
  if (links.faultAgainst({}) || timeFault || tree.peaks.length > 1) return undefined;
  return { start, end: { length: links.length, hash: links.hash }, root: tree.root, differing };
}
