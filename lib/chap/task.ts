import type { Json } from "@/lib/json/value";
import { type Artefact, type Call, nameOf, POLICY, type Role, type Sender } from "./envelope";
import { decodeNumbers } from "./numbers";
import { approvalsMissing, type Requirement } from "./quorum";
import type { Run } from "./run";

/** One tool call, as far as the chain has taken it. Its entries alone give all of this. */
export interface Task {
  id: string;
  seq: number;
  createdAt: string;
  agent: string;
  requestId: string;
  editable: boolean;
  wants: "decision" | "result";
  /** CHAP's own state. People and agents see `statusOf`. */
  state:
    | "created"
    | "in_progress"
    | "completed"
    | "review_requested"
    | "abstained"
    | "declined"
    | "escalated"
    | "cancelled";
  artefact: Artefact;
  /** The agent's own artefact, once an override has replaced it. */
  proposed: Artefact | null;
  /** Of the content under review. Empty before a review, and once the work has gone back to its agent. */
  digest: string;
  requirements: Requirement[];
  /** Who stands behind the artefact as it is now. */
  approvers: string[];
  deadline: string | null;
  steps: Step[];
  run: Run | null;
  /** Who made the task: for a submitted call, its own agent. */
  delegator: string;
  /** Who relayed it, if it is only a record of what was decided elsewhere. */
  relay: string | null;
  /** Only for a task that was made through `/chap`. */
  chap: ChapTask | null;
}

export interface ChapTask {
  kind: string;
  reviewRequired: boolean;
  /** CHAP's artefact, which may have any shape. The task's `artefact` shows it as a call. */
  content: Json;
  /** As the agent last asked. */
  to: string[];
  rule: string;
}

/** Where an envelope lands in the chain, and how the workspace stands there. */
export interface Moment {
  seq: number;
  arrived: string;
  link: string;
  senderRole: Role | undefined;
  stopped: boolean;
}

/** Something that was done about a call under review. */
export interface Step {
  kind: "approve" | "edit" | "answer" | "deny" | "abstain" | "ask" | "escalate" | "expire" | "withdraw";
  seq: number;
  by: string;
  at: string;
  relayedBy?: string;
  rationale?: string;
  tags?: string[];
  intentPreserved?: boolean;
  /** The colleagues who were asked. */
  to?: string[];
}

export const STATUSES = [
  "pending",
  "approved",
  "edited",
  "denied",
  "answered",
  "expired",
  "cancelled",
] as const;
/** `unreviewed` is for a CHAP task that is open, but in nobody's queue. */
export type Status = (typeof STATUSES)[number] | "unreviewed";

/** Only a completed review with all of its approvals releases a call. */
export function statusOf(task: Task): Status {
  const last = task.steps.at(-1)?.kind;
  switch (task.state) {
    case "review_requested":
      return task.relay ? "unreviewed" : "pending";
    case "declined":
    case "escalated":
    case "cancelled":
      return last === "deny" ? "denied" : last === "expire" ? "expired" : "cancelled";
    case "completed":
      if (!task.digest || approvalsMissing(task.requirements, task.approvers) > 0) return "unreviewed";
      return task.wants === "result" ? "answered" : task.proposed ? "edited" : "approved";
    default:
      return "unreviewed";
  }
}

/** Nothing reopens a task that has closed. */
export function isClosed(task: Task): boolean {
  const status = statusOf(task);
  return status !== "pending" && status !== "unreviewed";
}

export function withStep(
  task: Task,
  { from, relayed_by }: Sender,
  at: Moment,
  step: Omit<Step, "seq" | "by" | "at">,
): Task {
  const taken = { ...step, seq: at.seq, by: from, at: at.arrived, relayedBy: relayed_by };
  return { ...task, steps: [...task.steps, taken] };
}

export function isOverdue(task: Task, now: string): boolean {
  return task.deadline !== null && task.deadline <= now;
}

export function earliest(a: string | null, b: string | null): string | null {
  return a !== null && (b === null || a < b) ? a : b;
}

/** The call with its numbers restored, digit for digit. */
export function callOf(artefact: Artefact): Call {
  return decodeNumbers<Call>(artefact);
}

/** The step that explains how a call ended: for a changed call the change, otherwise the last one. */
export function decisiveStep({ state, steps }: Pick<Task, "state" | "steps">): Step | undefined {
  const change = steps.findLast((step) => step.kind === "edit" || step.kind === "answer");
  return (state === "completed" && change) || steps.at(-1);
}

/** Tells someone who came too late what happened instead. */
export function describeEnding(task: Task): string {
  const status = statusOf(task);
  if (!isClosed(task)) return `This task is ${task.state.replace("_", " ")}.`;
  if (task.state === "escalated") return "This call was escalated, and goes on as another task.";
  if (status === "expired") return "This call expired before it was decided.";
  if (status === "cancelled") return "This call was cancelled: the agent withdrew it.";
  const by = task.steps.at(-1)?.by ?? POLICY;
  return `This call was already ${status} by ${by === POLICY ? "a rule" : nameOf(by)}.`;
}

export function describeRun({ outcome }: Run): string {
  if (!outcome) return "The agent claimed it, and has reported no outcome. It may or may not have run.";
  return `It ran ${outcome.differs ? "with other arguments than were approved" : "as approved"}, and ${outcome.status}.`;
}
