// The steps that reviewers take, and the rules in their name.
import { isObject, type Json, jsonEquals } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import { canonicalize } from "./canonical";
import { contentOf, withContent } from "./content";
import { nameOf, type Params, POLICY, type Role } from "./envelope";
import { digestOf } from "./link";
import { applyPatch } from "./patch";
import { approvalsMissing, isEligible } from "./quorum";
import {
  callOf,
  describeEnding,
  earliest,
  isClosed,
  isOverdue,
  type Moment,
  type Task,
  withStep,
} from "./task";
import { checkContent, checkParty, isParty, takenBack } from "./work";

/** Why this participant has no say in this task, if they have none. */
export function whyNotDecider(task: Task, participant: string, role: Role | undefined): string | undefined {
  if (role !== "reviewer" && role !== "admin") return "Only reviewers and admins decide.";
  if (task.state !== "review_requested") return undefined;
  if (participant === task.agent) return "Nobody decides on their own work.";
  // Only a relay can name anyone else as a reviewer.
  if (task.chap?.reviewRequired && !participant.startsWith("human:"))
    return "A required review is for people.";
  return isEligible(task.requirements, participant) ? undefined : "This call's rules name other reviewers.";
}

/** Refuses unless `participant` may vote now, on the artefact that `digest` names. */
export function checkVote(
  task: Task,
  { participant, digest }: { participant: string; digest: string },
  at: Pick<Moment, "arrived" | "senderRole">,
): void {
  const objection = participant === POLICY ? undefined : whyNotDecider(task, participant, at.senderRole);
  if (objection) throw new Problem("forbidden", objection);
  if (task.state !== "review_requested") throw new Problem("not_pending", describeEnding(task));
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

export function approve(task: Task, params: Params<"decide.approve">, at: Moment): Task {
  checkVote(task, { participant: params.from, digest: params.approved_artefact_digest }, at);
  checkRunning(at);
  if (task.wants === "result" && task.artefact.result === undefined) {
    throw new Problem("invalid_input", "This call wants a result: answer it or deny it.");
  }
  const approvers = params.from === POLICY ? task.approvers : [...task.approvers, params.from];
  const met = approvalsMissing(task.requirements, approvers) === 0;
  if (params.from === POLICY && !met) throw new Problem("forbidden", "This call needs a person's approval.");
  const next: Task = { ...task, approvers, state: met ? "completed" : task.state };
  return withStep(next, params, at, { kind: "approve", rationale: params.comment, tags: params.tags });
}

export function override(task: Task, params: Params<"decide.override">, at: Moment): Task {
  if (params.from === POLICY) throw new Problem("forbidden", "Only people change a call.");
  checkVote(task, { participant: params.from, digest: params.approved_artefact_digest }, at);
  checkRunning(at);
  const content = applyPatch(contentOf(task), params.diff);
  // It must still fit where an envelope holds it, two levels down.
  if (task.chap) canonicalize(content, 3);
  checkChange(task, content);
  const next: Task = {
    ...withContent(task, content),
    state: "completed",
    proposed: task.proposed ?? task.artefact,
    digest: digestOf(content),
    // Earlier votes were for other arguments. Elsewhere, as CHAP has it, one override settles a review.
    approvers: [params.from],
    requirements: task.relay ? [] : task.requirements,
  };
  return withStep(next, params, at, {
    kind: task.wants === "result" ? "answer" : "edit",
    rationale: params.rationale || undefined,
    tags: params.tags,
    intentPreserved: task.wants === "result" ? undefined : params.intent_preserved,
  });
}

export function reject(task: Task, params: Params<"decide.reject">, at: Moment): Task {
  checkVote(task, { participant: params.from, digest: params.approved_artefact_digest }, at);
  const next: Task = task.chap && params.request_revision ? takenBack(task) : { ...task, state: "declined" };
  return withStep(next, params, at, { kind: "deny", rationale: params.comment, tags: params.tags });
}

export function abstain(task: Task, params: Params<"abstain.declare">, at: Moment): Task {
  checkVote(task, { participant: params.from, digest: task.digest }, at);
  return withStep({ ...task, state: "abstained" }, params, at, { kind: "abstain", rationale: params.reason });
}

/** Brings an open review to a colleague's notice. */
export function ask(task: Task, params: Params<"review.request">, at: Moment): Task {
  const objection = whyNotDecider(task, params.from, at.senderRole);
  if (objection) throw new Problem("forbidden", objection);
  checkContent(task, params.artefact);
  return withStep(task, params, at, { kind: "ask", rationale: params.comment, to: params.to });
}

/** Keeps a review open after the sender's own edit or abstention, either of which closes it in CHAP. */
export function reopen(task: Task, params: Params<"review.request">, at: Moment): Task {
  const last = task.steps.at(-1);
  const followsOwnStep =
    last?.seq === at.seq - 1 && last.by === params.from && ["edit", "answer", "abstain"].includes(last.kind);
  // Added to, never replaced: no edit sheds a rule.
  const requirements = [...task.requirements, ...(params.countersign?.requirements ?? [])];
  if (!followsOwnStep || approvalsMissing(requirements, task.approvers) === 0) {
    throw new Problem("not_pending", describeEnding(task));
  }
  checkContent(task, params.artefact);
  const deadline = earliest(task.deadline, params.deadline ?? null);
  return { ...task, state: "review_requested", requirements, deadline };
}

/** Closes a CHAP task in favour of a new one. Its parties may, and so may those who review it. */
export function escalate(task: Task, params: Params<"escalate.raise">, at: Moment): Task {
  if (!task.chap) throw new Problem("forbidden", "A submitted call cannot be escalated.");
  if (isParty(task, params.from)) checkParty(task, params.from, at);
  else if (
    !task.digest ||
    !isEligible(task.requirements, params.from) ||
    whyNotDecider(task, params.from, at.senderRole)
  )
    throw new Problem("forbidden", "Only a task's parties and its reviewers escalate it.");
  if (isClosed(task) || task.state === "completed") throw new Problem("not_pending", describeEnding(task));
  return withStep({ ...task, state: "escalated" }, params, at, {
    kind: "escalate",
    rationale: params.reason,
  });
}

function checkRunning(at: Moment): void {
  if (at.stopped) throw new Problem("stopped", "An admin has stopped all releases. You can still deny.");
}

/** An edit changes the arguments and an answer the result. Nothing else may differ, least of all the tool. */
export function checkChange(task: Task, content: Json): void {
  if (task.relay) return;
  const { artefact } = withContent(task, content);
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
