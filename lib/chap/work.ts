// The steps that a task's own parties take: whoever made it, and the agent that it is assigned to.
import { type Json, jsonEquals } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import { contentOf, showAsCall, withContent } from "./content";
import { type Artefact, type Params, POLICY, type Terms } from "./envelope";
import { digestOf, taskIdOf } from "./link";
import { ANY_ONE, askedBeyondDefault, askedFor, DEFAULT_REQUIREMENT, withAsked } from "./quorum";
import { describeEnding, earliest, isClosed, isOverdue, type Moment, type Task, withStep } from "./task";

const UPDATES: Partial<Record<Task["state"], Task["state"][]>> = {
  created: ["in_progress", "declined"],
  in_progress: ["in_progress", "completed", "declined"],
  review_requested: ["in_progress"],
};

export function create(params: Params<"task.create">, at: Moment): Task {
  const { from, kind, input, countersign: submitted } = params;
  if (submitted && (at.senderRole !== "agent" || params.relayed_by))
    throw new Problem("forbidden", "Only agents submit calls.");
  if (!at.senderRole || at.senderRole === "auditor") throw new Problem("forbidden", "Auditors only read.");
  const id = taskIdOf(at.link);
  const reviewRequired = params.review_required ?? false;
  return {
    id,
    seq: at.seq,
    createdAt: at.arrived,
    agent: submitted ? from : params.assignee,
    delegator: from,
    relay: params.relayed_by ?? null,
    requestId: submitted?.request_id ?? id,
    editable: submitted?.editable ?? true,
    wants: submitted?.wants ?? "decision",
    state: "created",
    artefact: submitted ? (input as Artefact) : showAsCall(kind, input),
    chap: submitted ? null : { kind, reviewRequired, content: input, to: [], rule: ANY_ONE },
    proposed: null,
    digest: "",
    requirements: [DEFAULT_REQUIREMENT],
    approvers: [],
    deadline: null,
    steps: [],
    run: null,
  };
}

export function update(task: Task, params: Params<"task.update">, at: Moment): Task {
  checkParty(task, params.from, at);
  const state = task.chap && UPDATES[task.state]?.find((allowed) => allowed === params.state);
  if (!state) throw new Problem("not_pending", `A task cannot go from ${task.state} to ${params.state}.`);
  if (state === "completed" && task.chap?.reviewRequired) {
    throw new Problem("invalid_input", "This task requires a review, which task.complete opens.");
  }
  const next = { ...takenBack(task), state };
  const givesUp = state === "declined" || task.state === "review_requested";
  return givesUp ? withStep(next, params, at, { kind: "withdraw", rationale: params.progress_note }) : next;
}

/** Out of review and back with its agent. No vote outlives that. */
export function takenBack(task: Task): Task {
  return { ...task, state: "in_progress", proposed: null, digest: "", approvers: [], deadline: null };
}

export function complete(task: Task, params: Params<"task.complete">, at: Moment): Task {
  checkAgent(task, params.from, at);
  if (task.state !== "created" && task.state !== "in_progress")
    throw new Problem("not_pending", "This task is past completing.");
  if (task.chap?.reviewRequired) return openReview(task, params.output, { to: [], ...params });
  return { ...withWork(task, params.output), state: "completed" };
}

export function request(task: Task, params: Params<"review.request">, at: Moment): Task {
  checkAgent(task, params.from, at);
  const ready = task.chap
    ? !task.digest || task.state === "abstained"
    : !task.digest && task.state === "completed";
  if (!ready || isClosed(task)) throw new Problem("not_pending", describeEnding(task));
  return openReview(task, params.artefact, params);
}

function openReview(task: Task, content: Json, { to, rule = ANY_ONE, deadline, countersign }: Terms): Task {
  const { chap, ...rest } = withWork(task, content);
  const asked = askedBeyondDefault(chap && { to, rule });
  return {
    ...rest,
    chap: chap && { ...chap, to, rule },
    state: "review_requested",
    proposed: null,
    digest: digestOf(content),
    requirements: withAsked(countersign?.requirements ?? [DEFAULT_REQUIREMENT], asked),
    approvers: [],
    deadline: task.relay ? null : (deadline ?? null),
  };
}

/** Adds reviewers to an open review. What the rules ask stays, and a deadline only comes nearer. */
export function amend(task: Task, params: Params<"review.request">): Task {
  checkContent(task, params.artefact);
  const { chap } = task;
  if (!chap || (params.rule ?? chap.rule) !== chap.rule)
    throw new Problem("stale_digest", "The rule of an open review cannot change.");
  const to = [...new Set([...chap.to, ...params.to])];
  return {
    ...task,
    chap: { ...chap, to },
    requirements: withAsked(task.requirements, askedFor(to, chap.rule)),
    deadline: task.relay ? null : earliest(task.deadline, params.deadline ?? null),
  };
}

export function cancel(task: Task, params: Params<"control.cancel">, at: Moment): Task {
  const expired = params.from === POLICY && isOverdue(task, at.arrived);
  if (!expired) checkParty(task, params.from, at);
  if (isClosed(task) || task.state === "completed") throw new Problem("not_pending", describeEnding(task));
  return withStep({ ...task, state: "cancelled" }, params, at, {
    kind: expired ? "expire" : "withdraw",
    rationale: task.chap && !expired ? params.reason : undefined,
  });
}

export function isParty(task: Task, participant: string): boolean {
  return participant === task.agent || participant === task.delegator;
}

export function checkParty(task: Task, sender: string, at: Moment): void {
  if (!isParty(task, sender)) throw new Problem("forbidden", "This task is someone else's.");
  if (at.senderRole === "auditor") throw new Problem("forbidden", "Auditors only read.");
}

/** The rules judge work by its agent's name, so nobody else hands it in. */
function checkAgent(task: Task, sender: string, at: Moment): void {
  checkParty(task, sender, at);
  if (sender !== task.agent) throw new Problem("forbidden", "Only a task's assignee hands in its work.");
}

/** A submitted call is the same from first to last. A CHAP task's work is whatever is handed in. */
function withWork(task: Task, content: Json): Task {
  if (task.chap) return withContent(task, content);
  checkContent(task, content);
  return task;
}

export function checkContent(task: Task, content: Json): void {
  if (!jsonEquals(content, contentOf(task)))
    throw new Problem("stale_digest", "Other content is under review.");
}
