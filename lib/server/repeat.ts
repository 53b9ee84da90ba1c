import { setTimeout as sleep } from "node:timers/promises";
import { logFault } from "@/lib/log";

/** Runs a job now and then again after each pause, whether or not it failed. Returns how to stop it. */
export function repeat(pauseMs: number, job: (stop: AbortSignal) => Promise<unknown>): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const running = (async () => {
    while (!signal.aborted) {
      await job(signal).catch(logFault);
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
