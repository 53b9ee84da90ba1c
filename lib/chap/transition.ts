import { isObject, jsonEquals } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import { type Artefact, type Envelope, nameOf, POLICY, type Role } from "./envelope";
import { digestOf, taskIdOf } from "./link";
import { applyPatch } from "./patch";
import { approvalsMissing, DEFAULT_REQUIREMENT, isEligible } from "./quorum";
import { callOf, describeEnding, type Step, statusOf, type Task } from "./task";

/** Where an envelope lands in the chain, and how the workspace stands there. */
export interface Moment {
  seq: number;
  arrived: string;
  link: string;
  senderRole: Role | undefined;
  stopped: boolean;
}

/**
 * The task state machine: a task and an envelope give the next task, or a refusal. Envelopes that are
 * about no task leave things as they were.
 */
export function transition(task: Task | undefined, envelope: Envelope, at: Moment): Task | undefined {
  if (envelope.method === "task.create") return create(envelope, at);
  if (!("task_id" in envelope.params)) return task;
  if (!task) throw new Problem("not_found", "There is no such review.");

  switch (envelope.method) {
    case "task.complete":
      return complete(task, envelope);
    case "review.request":
      return task.digest ? requestAgain(task, envelope, at) : request(task, envelope);
    case "decide.approve":
      return approve(task, envelope, at);
    case "decide.override":
      return override(task, envelope, at);
    case "decide.reject":
      return reject(task, envelope, at);
    case "abstain.declare":
      return abstain(task, envelope, at);
    case "control.cancel":
      return cancel(task, envelope, at);
    default:
      return task;
  }
}

/** Why this participant has no say in this task, if they have none. */
export function whyNotDecider(task: Task, participant: string, role: Role | undefined): string | undefined {
  if (role !== "reviewer" && role !== "admin") return "Only reviewers and admins decide.";
  const excluded = statusOf(task) === "pending" && !isEligible(task.requirements, participant);
  return excluded ? "This call's rules name other reviewers." : undefined;
}

/** Refuses unless `participant` may vote now, on the artefact that `digest` names. */
export function checkVote(
  task: Task,
  { participant, digest }: { participant: string; digest: string },
  at: Pick<Moment, "arrived" | "senderRole">,
): void {
  const objection = participant === POLICY ? undefined : whyNotDecider(task, participant, at.senderRole);
  if (objection) throw new Problem("forbidden", objection);
  if (statusOf(task) !== "pending") throw new Problem("not_pending", describeEnding(task));
  if (task.state !== "review_requested") throw new Problem("not_pending", "This call is not under review.");
  if (isOverdue(task, at.arrived)) throw new Problem("not_pending", "This call's deadline has passed.");
  if (digest !== task.digest) {
    const editor = task.steps.findLast((step) => step.kind === "edit" || step.kind === "answer")?.by;
    const cause = editor ? `${nameOf(editor)} has changed this call` : "The digest is not this call's";
    throw new Problem("stale_digest", `${cause}. Look at it again before you decide.`);
  }
  if (task.approvers.includes(participant)) {
    throw new Problem("already_voted", "You have already approved this call. It waits for someone else.");
  }
}

export function isOverdue(task: Task, now: string): boolean {
  return task.deadline !== null && task.deadline <= now;
}

function create({ params }: Envelope<"task.create">, at: Moment): Task {
  if (at.senderRole !== "agent") throw new Problem("forbidden", "Only agents submit calls.");
  return {
    id: taskIdOf(at.link),
    seq: at.seq,
    createdAt: at.arrived,
    agent: params.from,
    requestId: params.countersign.request_id,
    editable: params.countersign.editable,
    wants: params.countersign.wants,
    state: "created",
    artefact: params.input,
    proposed: null,
    digest: "",
    requirements: [DEFAULT_REQUIREMENT],
    approvers: [],
    deadline: null,
    steps: [],
  };
}

function complete(task: Task, { params }: Envelope<"task.complete">): Task {
  checkAgent(task, params.from);
  if (task.state !== "created") throw new Problem("not_pending", "This task is past completing.");
  checkArtefact(task, params.output);
  return { ...task, state: "completed" };
}

function request(task: Task, { params }: Envelope<"review.request">): Task {
  checkAgent(task, params.from);
  if (task.state !== "completed") throw new Problem("not_pending", "This task is not ready for review.");
  checkArtefact(task, params.artefact);
  return {
    ...task,
    state: "review_requested",
    digest: digestOf(task.artefact),
    requirements: params.countersign?.requirements ?? [DEFAULT_REQUIREMENT],
    deadline: params.deadline ?? null,
  };
}

/** On an open review this asks a colleague. After the sender's own edit or abstention it reopens one. */
function requestAgain(task: Task, { params }: Envelope<"review.request">, at: Moment): Task {
  checkArtefact(task, params.artefact);
  if (task.state === "review_requested") {
    const objection = whyNotDecider(task, params.from, at.senderRole);
    if (objection) throw new Problem("forbidden", objection);
    return withStep(task, params.from, at, { kind: "ask", rationale: params.comment, to: params.to });
  }

  // Added to, never replaced: no edit sheds a rule.
  const requirements = [...task.requirements, ...(params.countersign?.requirements ?? [])];
  const last = task.steps.at(-1);
  const followsOwnStep =
    last?.seq === at.seq - 1 && last.by === params.from && ["edit", "answer", "abstain"].includes(last.kind);
  if (!followsOwnStep || approvalsMissing(requirements, task.approvers) === 0) {
    throw new Problem("not_pending", describeEnding(task));
  }
  const deadline = earliest(task.deadline, params.deadline ?? null);
  return { ...task, state: "review_requested", requirements, deadline };
}

function approve(task: Task, { params }: Envelope<"decide.approve">, at: Moment): Task {
  checkVote(task, { participant: params.from, digest: params.approved_artefact_digest }, at);
  checkRunning(at);
  if (task.wants === "result" && task.artefact.result === undefined) {
    throw new Problem("invalid_input", "This call wants a result: answer it or deny it.");
  }
  const approvers = params.from === POLICY ? task.approvers : [...task.approvers, params.from];
  const met = approvalsMissing(task.requirements, approvers) === 0;
  if (params.from === POLICY && !met) throw new Problem("forbidden", "This call needs a person's approval.");
  const next: Task = { ...task, approvers, state: met ? "completed" : task.state };
  return withStep(next, params.from, at, { kind: "approve", rationale: params.comment, tags: params.tags });
}

function override(task: Task, { params }: Envelope<"decide.override">, at: Moment): Task {
  if (params.from === POLICY) throw new Problem("forbidden", "Only people change a call.");
  checkVote(task, { participant: params.from, digest: params.approved_artefact_digest }, at);
  checkRunning(at);
  const artefact = applyPatch(task.artefact, params.diff) as Artefact;
  checkChange(task, artefact);
  const next: Task = {
    ...task,
    state: "completed",
    artefact,
    proposed: task.proposed ?? task.artefact,
    digest: digestOf(artefact),
    // Earlier votes were for other arguments.
    approvers: [params.from],
  };
  return withStep(next, params.from, at, {
    kind: task.wants === "result" ? "answer" : "edit",
    rationale: params.rationale || undefined,
    tags: params.tags,
    intentPreserved: task.wants === "result" ? undefined : params.intent_preserved,
  });
}

function reject(task: Task, { params }: Envelope<"decide.reject">, at: Moment): Task {
  checkVote(task, { participant: params.from, digest: params.approved_artefact_digest }, at);
  const step = { kind: "deny", rationale: params.comment, tags: params.tags } as const;
  return withStep({ ...task, state: "declined" }, params.from, at, step);
}

function abstain(task: Task, { params }: Envelope<"abstain.declare">, at: Moment): Task {
  checkVote(task, { participant: params.from, digest: task.digest }, at);
  return withStep({ ...task, state: "abstained" }, params.from, at, {
    kind: "abstain",
    rationale: params.reason,
  });
}

function cancel(task: Task, { params }: Envelope<"control.cancel">, at: Moment): Task {
  const expired = params.from === POLICY && isOverdue(task, at.arrived);
  if (!expired) checkAgent(task, params.from);
  if (statusOf(task) !== "pending") throw new Problem("not_pending", describeEnding(task));
  return withStep({ ...task, state: "cancelled" }, params.from, at, {
    kind: expired ? "expire" : "withdraw",
  });
}

function checkAgent(task: Task, sender: string): void {
  if (sender !== task.agent) throw new Problem("forbidden", "This call belongs to another agent.");
}

function checkArtefact(task: Task, artefact: Artefact): void {
  if (!jsonEquals(artefact, task.artefact)) throw new Problem("stale_digest", "That is not this call.");
}

function checkRunning(at: Moment): void {
  if (at.stopped) throw new Problem("stopped", "An admin has stopped all releases. You can still deny.");
}

/** An edit changes the arguments and an answer the result. Nothing else may differ, least of all the tool. */
function checkChange(task: Task, artefact: Artefact): void {
  const [before, after] = [callOf(task.artefact), isObject(artefact) ? callOf(artefact) : undefined];
  if (task.wants === "result") {
    if (after?.result !== undefined && jsonEquals(after, { ...before, result: after.result })) return;
    throw new Problem("not_editable", "This call takes a result, and no other change.");
  }
  if (!task.editable) throw new Problem("not_editable", "The agent cannot take edits to this call.");
  if (!isObject(after?.args) || !jsonEquals(after, { ...before, args: after.args })) {
    throw new Problem("not_editable", "Only a call's arguments can be edited.");
  }
}

function withStep(task: Task, by: string, at: Moment, step: Omit<Step, "seq" | "by" | "at">): Task {
  return { ...task, steps: [...task.steps, { ...step, seq: at.seq, by, at: at.arrived }] };
}

export function earliest(a: string | null, b: string | null): string | null {
  return a !== null && (b === null || a < b) ? a : b;
}
