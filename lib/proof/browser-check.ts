// The check that a browser makes of its server's chain. It needs no DOM, so it can run in a worker.
import { readCheckpoint } from "./checkpoint";
import { Tree } from "./merkle";
import { Replay } from "./replay";
import type { Verdict } from "./verdict";
import { type ChainSource, type Seal, verifyServed } from "./verify-served";
import type { WalkOptions } from "./walk";

/** What to keep between visits, for each workspace: a few kilobytes of plain JSON at most. */
export interface Remembered {
  key: string;
  checkpoint: string;
  /** The tree's peaks and the last link, from which the next visit carries on. */
  peaks: string[];
  head: string;
  differing: number;
}

export interface BrowserCheck {
  server: ChainSource & { getSeal(): Promise<Seal> };
  remembered?: Remembered;
  /** If more entries than this are remembered, only the new ones are read. */
  rereadUpTo?: number;
  onProgress?(progress: { done: number; total: number }): void;
}

export interface BrowserResult {
  verdict: Verdict;
  /** After a broken chain this is still the old memory, so that reloading never turns red to green. */
  remember: Remembered | undefined;
}

/** Rejects only if the server cannot be reached. */
export async function checkInBrowser({
  server,
  remembered,
  rereadUpTo = 10_000,
  onProgress,
}: BrowserCheck): Promise<BrowserResult> {
  const seal = await server.getSeal();
  const size = remembered && readCheckpoint(remembered.checkpoint)?.size;

  const check = (from?: WalkOptions["from"]) =>
    verifyServed(server, seal, {
      from,
      replay: from ? undefined : new Replay(),
      trust: remembered && { key: remembered.key, checkpoints: [remembered.checkpoint] },
      afterPage: ({ links, start }) =>
        onProgress?.({ done: links.length - start, total: seal.head.end - start }),
    });
  const quick =
    remembered && size && size > rereadUpTo
      ? await check({
          tree: new Tree(size, [...remembered.peaks]),
          hash: remembered.head,
          differing: remembered.differing,
        })
      : undefined;
  // A quick check can tell that something is wrong, but only a full one can tell where.
  const { verdict, walk } = quick?.verdict.ok ? quick : await check();

  const learnt = verdict.ok && seal.checkpoint;
  return {
    verdict,
    remember: learnt
      ? {
          key: seal.key,
          checkpoint: learnt,
          peaks: walk.tree.peaks,
          head: walk.links.hash,
          differing: walk.differing,
        }
      : remembered,
  };
}
