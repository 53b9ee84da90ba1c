import type { Services } from "@/lib/context";
import { log, logFault } from "@/lib/log";
import { isProblem } from "@/lib/problem";
import { readCheckpoint } from "@/lib/proof/checkpoint";
import { openReceipt } from "@/lib/proof/scitt/receipt";
import { statementOf } from "@/lib/proof/scitt/statement";
import { type Failure, poll, register, type ScittService } from "./scrapi";
import { endTurn, listDue, type Outcome, type Turn, takeTurn } from "./turns";

/** A turn lasts this much longer than its one request may. */
const TURN_MARGIN_SECONDS = 60;
const MIN_POLL_SECONDS = 1;
const FIRST_BACKOFF_SECONDS = 5;
const MAX_WAIT_SECONDS = 900;
/** A registration that has run for this long is given up, so that it cannot hold back newer checkpoints. */
const MAX_RUNNING_SECONDS = 3600;

export async function anchorWhatIsDue(services: Services, stop?: AbortSignal): Promise<void> {
  if (!services.scitt) return;
  for (const workspace of await listDue(services.db)) {
    if (!stop?.aborted) await anchorWorkspace(services, workspace, stop).catch(logFault);
  }
}

/** Makes at most one request: registers the newest checkpoint, or asks after the one that is under way. */
export async function anchorWorkspace(
  services: Services,
  workspace: string,
  stop?: AbortSignal,
): Promise<void> {
  const { db, scitt } = services;
  const turn = scitt && (await takeTurn(db, workspace, scitt.timeoutSeconds + TURN_MARGIN_SECONDS));
  if (!turn) return;
  const outcome = await advance(services, scitt, turn, stop);
  await endTurn(db, turn, outcome);
  if (outcome.error) log.warn({ workspace }, `Anchoring is delayed. ${outcome.error.message}`);
}

async function advance(
  { signer }: Services,
  service: ScittService,
  turn: Turn,
  stop?: AbortSignal,
): Promise<Outcome> {
  // From the signer, not from its table: only what extends this replica's own copy is ever sent.
  const seal = await signer.seal(turn.workspace);
  if (seal.alarm || !seal.checkpoint || seal.checkpoint === turn.anchored) return { waitSeconds: 0 };

  const { submission } = turn;
  const { checkpoint, sentAt } = submission ?? { checkpoint: seal.checkpoint, sentAt: now() };
  const statement = statementOf(checkpoint, signer.keyOf(turn.workspace));
  const answer = await (submission
    ? poll(service, submission.location, stop)
    : register(service, statement, stop));

  if (answer.kind === "receipt") {
    const { receipt } = answer;
    try {
      openReceipt(receipt, statement, service.keys);
    } catch (error) {
      if (!isProblem(error)) throw error;
      return backOff(turn, { kind: "refusal", reason: error.message });
    }
    const size = readCheckpoint(checkpoint)?.size ?? 0;
    const anchor = { size, checkpoint, service: service.url, statement, receipt, sentAt, anchoredAt: now() };
    return { anchor, submission: null, failures: 0, error: null, waitSeconds: service.intervalSeconds };
  }
  // A request that we cut short, to shut down, is no fault of the service's.
  if (answer.kind === "outage" && stop?.aborted) return { waitSeconds: 0 };

  const age = (Date.now() - Date.parse(sentAt)) / 1000;
  const overdue = age > MAX_RUNNING_SECONDS;
  if (answer.kind !== "running") return backOff(turn, overdue ? { ...answer, kind: "refusal" } : answer);
  if (overdue)
    return backOff(turn, { kind: "refusal", reason: "The service gave no receipt within an hour." });
  return {
    submission: { checkpoint, sentAt, location: answer.location },
    // The longer it has taken, the less often it is worth asking.
    waitSeconds: Math.min(Math.max(MIN_POLL_SECONDS, age / 2, answer.retryAfter), MAX_WAIT_SECONDS),
  };
}

function backOff({ failures, submission }: Turn, { kind, reason, retryAfter = 0 }: Failure): Outcome {
  return {
    submission: kind === "outage" ? submission : null,
    failures: failures + 1,
    error: { at: now(), message: reason },
    waitSeconds: Math.min(Math.max(FIRST_BACKOFF_SECONDS * 2 ** failures, retryAfter), MAX_WAIT_SECONDS),
  };
}

function now(): string {
  return new Date().toISOString();
}
