import { sha256 } from "#sha256";
import type { Envelope } from "@/lib/chap/envelope";
import { nextRun, type Release, type Run } from "@/lib/chap/run";
import type { Moment } from "@/lib/chap/task";

/** Follows approved calls to their outcomes. An approval may wait for ever, so it is kept as one number. */
export class Runs {
  /** Claimed, with no outcome yet. */
  readonly open = new Map<string, Run>();
  claimed = 0;
  readonly #released = new Set<bigint>();

  release(taskId: string, release: Release): void {
    this.#released.add(markOf(taskId, release));
  }

  take(envelope: Envelope<"countersign.claim" | "countersign.outcome">, at: Moment): Run {
    const { method, params } = envelope;
    const claim = method === "countersign.claim" && { agent: params.from, argsDigest: params.args_digest };
    const release = claim && this.#released.delete(markOf(params.task_id, claim)) ? claim : undefined;
    const run = nextRun(this.open.get(params.task_id) ?? null, envelope, at, release);

    if (run.outcome) this.open.delete(params.task_id);
    else this.open.set(params.task_id, run);
    if (claim) this.claimed++;
    return run;
  }
}

function markOf(taskId: string, { agent, argsDigest }: Release): bigint {
  return BigInt(`0x${sha256(JSON.stringify([taskId, agent, argsDigest])).slice(0, 32)}`);
}
