import { type Entry, type Head, linkOf } from "@/lib/chap/link";
import { readCheckpoint } from "./checkpoint";
import { type Claims, judgeWalk, sizesOf, type Trust } from "./checks";
import { leafOf, Tree } from "./merkle";
import type { Check, Verdict } from "./verdict";
import { type Stretch, Walk, type WalkOptions } from "./walk";

export interface Alarm {
  at: string;
  reason: string;
}

/** How a server says that its chain stands. */
export interface Seal {
  /** `end` is where the stored entries end. Tampering can part it from `length`. */
  head: Head & { end: number };
  /** Covers the head, unless there is an alarm: then it is the last one signed, if any. */
  checkpoint: string | null;
  key: string;
  alarm: Alarm | null;
}

/** Each gives a page from the start of the range, whose `to` is exclusive. Only an empty page is the end. */
export interface ChainSource {
  getRange(range: { from?: number; to: number }): Promise<Entry[]>;
  getLeaves(range: { from: number; to: number }): Promise<string[]>;
}

interface Options extends Pick<WalkOptions, "from" | "replay"> {
  trust?: Trust;
  /** Parts of the chain, in order, that the caller has checked itself. The source gives the rest. */
  stretches?: AsyncIterable<Stretch> | Stretch[];
  afterPage?(walk: Walk): void | Promise<void>;
  checkTables?(): Promise<Check>;
}

/** Verifies the chain that a server holds. The server runs this on itself, and so does a browser. */
export async function verifyServed(
  source: ChainSource,
  seal: Seal,
  { trust = {}, stretches = [], afterPage, checkTables, ...options }: Options,
): Promise<{ verdict: Verdict; walk: Walk }> {
  const lastSigned = seal.checkpoint ? [seal.checkpoint] : [];
  const checkpoints = [...(trust.checkpoints ?? []), ...(seal.alarm ? lastSigned : [])];
  const claims: Claims = {
    head: seal.head,
    checkpoint: lastSigned[0],
    key: seal.key,
    alarm: seal.alarm?.reason,
  };

  const walk = new Walk({ ...options, marks: sizesOf(checkpoints) });
  let reached = walk.start;
  const readTo = async (end: number): Promise<void> => {
    for await (const page of pagesOf(source.getRange, reached, end)) {
      for (const entry of page) walk.add(entry);
      await afterPage?.(walk);
    }
    reached = end;
  };
  for await (const stretch of stretches) {
    // The first entry is always read, along with any that was slipped in before it.
    await readTo(Math.max(stretch.start.length, 1));
    if (walk.leap(stretch)) reached = stretch.end.length;
  }
  await readTo(seal.head.end);
  const tables = await checkTables?.();
  const judge = (changed?: number | null) =>
    judgeWalk(walk, claims, { ...trust, checkpoints }, { changed, tables });

  const verdict = judge();
  const rewritten = verdict.checks.some(
    (each) => each.status === "failed" && ["tree", "history"].includes(each.name),
  );
  return { verdict: rewritten ? judge(await findChange(source, seal.checkpoint ?? "")) : verdict, walk };
}

/** Asks for each page while the one before it is being checked. */
export async function* pagesOf(
  getRange: ChainSource["getRange"],
  from: number,
  to: number,
): AsyncGenerator<Entry[]> {
  const fetch = (start: number): Promise<Entry[]> => {
    // The first page has no lower bound, or an entry slipped in before 0 would go unseen.
    const page = start < to ? getRange(start > 0 ? { from: start, to } : { to }) : Promise.resolve([]);
    // Should it fail before it is awaited, that must not count as unhandled.
    page.catch(() => {});
    return page;
  };
  for (let [start, coming] = [from, fetch(from)]; ; ) {
    const page = await coming;
    const last = page.at(-1);
    // A source that does not move on would otherwise be read for ever.
    if (!last || !(last.seq >= start)) return;
    start = last.seq + 1;
    coming = fetch(start);
    yield page;
  }
}

/** A root only says that something differs. Stored leaves that still give the signed root say what. */
async function findChange(source: ChainSource, note: string): Promise<number | null> {
  const signed = readCheckpoint(note);
  if (!signed) return null;
  const tree = new Tree();
  let changed: number | null = null;
  while (tree.size < signed.size) {
    const from = tree.size;
    const leaves = await source.getLeaves({ from, to: signed.size });
    if (leaves.length === 0) return null;
    for (const leaf of leaves) tree.append(leaf);
    if (changed !== null) continue;
    for await (const page of pagesOf(source.getRange, from, tree.size)) {
      const differs = (entry: Entry) =>
        leafOf(entry, linkOf(entry.envelope, entry.prevHash)) !== leaves[entry.seq - from];
      changed ??= page.find(differs)?.seq ?? null;
    }
  }
  return tree.root === signed.root ? changed : null;
}
