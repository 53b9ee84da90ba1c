import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Database } from "@/lib/db/client";
import { installPath } from "@/lib/db/install-path";
import { logFault } from "@/lib/log";
import type { Stretch } from "@/lib/proof/walk";
import { type PackedEntries, readPacked } from "./packed-entries";

/** A power of two, so that a stretch is one node of the tree. */
const STRETCH = 1024;
/** A shorter chain is checked by the time that threads have started. */
const MIN_ENTRIES = 8 * STRETCH;
/** This thread reads for all of them, and could not keep more busy. */
const MAX_THREADS = 3;
const HEAP = { maxYoungGenerationSizeMb: 8 };

/** One verification has threads at a time, so that many cost no more memory. The others do without. */
let taken = false;

/** Checks a chain's stretches on other threads, and gives those that are sound, in order. */
export async function* checkStretches(db: Database, workspace: string, end: number): AsyncGenerator<Stretch> {
  if (taken || end < MIN_ENTRIES) return;
  const threads = Array.from({ length: Math.min(availableParallelism(), MAX_THREADS) }, () => new Thread());
  taken = true;
  try {
    const coming: Promise<Stretch | undefined>[] = [];
    for (let index = 0; (index + 1) * STRETCH <= end; index++) {
      const packed = await readPacked(db, workspace, {
        from: index * STRETCH,
        to: (index + 1) * STRETCH,
      });
      // After a gap, a forged seq could put the end any distance away.
      if (packed.lengths.length === 0) break;
      if (packed.lengths.length === STRETCH)
        coming.push((threads[index % threads.length] as Thread).check(packed));
      const stretch = coming.length > 2 * threads.length && (await coming.shift());
      if (stretch) yield stretch;
    }
    for await (const stretch of coming) if (stretch) yield stretch;
  } finally {
    taken = false;
    await Promise.all(threads.map((thread) => thread.end()));
  }
}

class Thread {
  readonly #waiting: ((stretch?: Stretch) => void)[] = [];
  #ended = false;
  readonly #worker = new Worker(installPath("dist", "stretch-worker.js"), {
    resourceLimits: HEAP,
    execArgv: [],
  })
    .on("message", (stretch?: Stretch) => this.#waiting.shift()?.(stretch))
    .on("error", logFault)
    .on("exit", () => {
      this.#ended = true;
      for (const resolve of this.#waiting.splice(0)) resolve();
    });

  /** A thread that has failed vouches for nothing, which leaves its entries to be read in the usual way. */
  async check(packed: PackedEntries): Promise<Stretch | undefined> {
    if (this.#ended) return undefined;
    this.#worker.postMessage(packed, [packed.bytes.buffer]);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  end(): Promise<number> {
    return this.#worker.terminate();
  }
}
