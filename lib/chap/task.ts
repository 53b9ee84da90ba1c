import { type Artefact, type Call, nameOf, POLICY } from "./envelope";
import { decodeNumbers } from "./numbers";
import { approvalsMissing, type Requirement } from "./quorum";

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
  state: "created" | "completed" | "review_requested" | "abstained" | "declined" | "cancelled";
  artefact: Artefact;
  /** The agent's own artefact, once an override has replaced it. */
  proposed: Artefact | null;
  /** Of `artefact`, from the first `review.request` on. */
  digest: string;
  requirements: Requirement[];
  /** Who stands behind the artefact as it is now. */
  approvers: string[];
  deadline: string | null;
  steps: Step[];
}

/** Something that was done about a call under review. */
export interface Step {
  kind: "approve" | "edit" | "answer" | "deny" | "abstain" | "ask" | "expire" | "withdraw";
  seq: number;
  by: string;
  at: string;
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
export type Status = (typeof STATUSES)[number];

/** Anything short of a completed review with all of its approvals is still pending. */
export function statusOf(task: Task): Status {
  if (task.state === "declined") return "denied";
  if (task.state === "cancelled") return task.steps.at(-1)?.kind === "expire" ? "expired" : "cancelled";
  const decided = task.state === "completed" && task.steps.length > 0;
  if (!decided || approvalsMissing(task.requirements, task.approvers) > 0) return "pending";
  if (task.wants === "result") return "answered";
  return task.proposed ? "edited" : "approved";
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
  if (status === "expired") return "This call expired before it was decided.";
  if (status === "cancelled") return "This call was cancelled: the agent withdrew it.";
  const by = task.steps.at(-1)?.by ?? POLICY;
  return `This call was already ${status} by ${by === POLICY ? "a rule" : nameOf(by)}.`;
}
