// What becomes of a call after its approval: one claim, and then one outcome.
import type { JsonObject } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import type { Envelope, Methods } from "./envelope";
import { digestOf } from "./link";
import type { Encoded } from "./numbers";
import { describeRun, type Moment, statusOf, type Task } from "./task";

export interface Run {
  agent: string;
  claimant: string;
  claimedAt: string;
  /** Of the arguments that were approved. */
  argsDigest: string;
  outcome: RunOutcome | null;
}

interface RunOutcome extends Pick<Methods["countersign.outcome"], "status" | "differs"> {
  seq: number;
  at: string;
  /** Of the arguments that ran. */
  argsDigest: string;
}

/** The right to run a call: whose it is, and for which arguments. */
export type Release = Pick<Run, "agent" | "argsDigest">;

export function releaseOf(task: Task): Release | undefined {
  const released = !task.relay && ["approved", "edited"].includes(statusOf(task));
  return released ? { agent: task.agent, argsDigest: argsDigestOf(task.artefact) } : undefined;
}

/** Of the arguments alone, wherever they stand as `args`. */
export function argsDigestOf({ args, numbers = [] }: Encoded<{ args: JsonObject }>): string {
  return digestOf({ args, numbers: numbers.filter((pointer) => pointer.startsWith("/args/")) });
}

/** It needs no more of the task than its release, so a replay can forget the rest. */
export function nextRun(
  run: Run | null,
  { method, params }: Envelope<"countersign.claim" | "countersign.outcome">,
  at: Pick<Moment, "seq" | "arrived" | "stopped">,
  release?: Release,
): Run {
  const agent = (run ?? release)?.agent;
  if (agent === undefined) throw new Problem("not_approved", "Only an approved call is run, and only once.");
  if (params.from !== agent) throw new Problem("forbidden", "Only a call's own agent runs it.");

  if (method === "countersign.claim") {
    if (run) throw claimedAlready(run);
    if (params.args_digest !== release?.argsDigest)
      throw new Problem("stale_digest", "That was not approved.");
    if (at.stopped) throw new Problem("stopped", "An admin has stopped all releases.");
    return { ...release, claimant: params.claimant, claimedAt: at.arrived, outcome: null };
  }

  if (!run) throw new Problem("not_approved", "This call has not been claimed.");
  if (run.outcome) throw claimedAlready(run);
  const { status, differs } = params;
  const argsDigest = argsDigestOf(params);
  if (differs === (argsDigest === run.argsDigest)) {
    throw new Problem("stale_digest", "It misstates whether the approved arguments were run.");
  }
  return { ...run, outcome: { status, differs, argsDigest, seq: at.seq, at: at.arrived } };
}

function claimedAlready(run: Run): Problem {
  return new Problem("already_claimed", `This call's one run is taken. ${describeRun(run)}`);
}

/** A claim with no outcome is unknown: the agent may be at work, or may have died before or after the call. */
export type RunStatus = Methods["countersign.outcome"]["status"] | "unknown";

export function runStatusOf(run: Run): RunStatus {
  return run.outcome?.status ?? "unknown";
}
