import { Problem } from "@/lib/problem";
import type { Envelope } from "./envelope";
import { nextRun, releaseOf } from "./run";
import type { Moment, Task } from "./task";
import { abstain, approve, ask, escalate, override, reject, reopen } from "./votes";
import { amend, cancel, complete, create, isParty, request, update } from "./work";

/**
 * The task state machine: a task and an envelope give the next task, or a refusal. Envelopes that are
 * about no task leave things as they were.
 */
export function transition(task: Task | undefined, envelope: Envelope, moment: Moment): Task | undefined {
  const { method, params } = envelope;
  // A relay reports what was done elsewhere, where our roles and our stop switch do not reach.
  const at: Moment = params.relayed_by ? { ...moment, senderRole: "reviewer", stopped: false } : moment;
  if (method === "task.create" || method === "countersign.create_successor") return create(params, at);
  if (!("task_id" in params) || method === "countersign.refused") return task;
  if (!task) throw new Problem("not_found", "There is no such review.");
  if (task.relay !== (params.relayed_by ?? null)) {
    throw new Problem(
      "forbidden",
      "A relayed task is only its relay's to change, and a relay changes no other.",
    );
  }

  switch (method) {
    case "task.update":
      return update(task, params, at);
    case "task.complete":
      return complete(task, params, at);
    case "review.request":
      if (task.state !== "review_requested")
        return (params.from === task.agent ? request : reopen)(task, params, at);
      return task.chap && isParty(task, params.from) && !params.comment
        ? amend(task, params)
        : ask(task, params, at);
    case "decide.approve":
      return approve(task, params, at);
    case "decide.override":
      return override(task, params, at);
    case "decide.reject":
      return reject(task, params, at);
    case "abstain.declare":
      return abstain(task, params, at);
    case "escalate.raise":
      return escalate(task, params, at);
    case "control.cancel":
      return cancel(task, params, at);
    case "countersign.claim":
    case "countersign.outcome":
      return { ...task, run: nextRun(task.run, envelope, at, releaseOf(task)) };
    default:
      return task;
  }
}
