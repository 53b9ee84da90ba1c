import { nameOf, POLICY } from "@/lib/chap/envelope";
import { approvalsMissing, highestRisk, type Risk } from "@/lib/chap/quorum";
import { callOf, decisiveStep, type Status, statusOf, type Task } from "@/lib/chap/task";
import type { Json, JsonObject } from "@/lib/json/value";

export interface ReviewView {
  id: string;
  request_id: string;
  agent: string;
  tool_name: string;
  tool_call_id: string;
  /** As they stand, which is what `digest` names. */
  args: JsonObject;
  /** The agent's own, where a person has edited them. */
  original_args?: JsonObject;
  result?: Json;
  wants: Task["wants"];
  editable: boolean;
  status: Status;
  digest: string;
  url: string;
  created_at: string;
  deadline: string | null;
  risk: Risk | null;
  approvers: string[];
  approvals_missing: number;
}

export interface RequestView {
  id: string;
  status: "pending" | "resolved";
  /** Every call is decided, but an admin has stopped releases. */
  held?: true;
  reviews: ReviewView[];
  results?: Results;
}

/** Pydantic AI's `DeferredToolResults`. */
export interface Results {
  approvals: Record<string, { kind: "tool-approved"; override_args?: JsonObject } | Refusal<"tool-denied">>;
  calls: Record<string, { kind: "tool-return"; return_value?: Json } | Refusal<"model-retry">>;
  metadata: Record<string, DecisionMetadata>;
}

type Refusal<Kind> = { kind: Kind; message: string };

interface DecisionMetadata {
  review_id: string;
  approver?: string;
  rationale?: string;
  tags?: string[];
  intent_preserved?: boolean;
}

export function presentReview(task: Task, baseUrl: string): ReviewView {
  const { tool, tool_call_id, args, result } = callOf(task.artefact);
  const status = statusOf(task);
  return {
    id: task.id,
    request_id: task.requestId,
    agent: task.agent,
    tool_name: tool,
    tool_call_id,
    args,
    original_args: task.proposed && task.wants === "decision" ? callOf(task.proposed).args : undefined,
    result,
    wants: task.wants,
    editable: task.editable,
    status,
    digest: task.digest,
    url: `${baseUrl}/reviews/${task.id}`,
    created_at: task.createdAt,
    deadline: task.deadline,
    risk: highestRisk(task.requirements),
    approvers: task.approvers,
    approvals_missing: status === "pending" ? approvalsMissing(task.requirements, task.approvers) : 0,
  };
}

export function presentRequest(
  id: string,
  tasks: readonly Task[],
  baseUrl: string,
  stopped: boolean,
): RequestView {
  const reviews = tasks.map((task) => presentReview(task, baseUrl));
  if (reviews.some((review) => review.status === "pending")) return { id, status: "pending", reviews };
  if (stopped && tasks.some(isReleased)) return { id, status: "pending", held: true, reviews };
  return { id, status: "resolved", reviews, results: resultsOf(tasks) };
}

function resultsOf(tasks: readonly Task[]): Results {
  const byCall = <T>(wants: Task["wants"] | undefined, value: (task: Task) => T): Record<string, T> =>
    Object.fromEntries(
      tasks
        .filter((task) => !wants || task.wants === wants)
        .map((task) => [task.artefact.tool_call_id, value(task)]),
    );
  return {
    approvals: byCall("decision", (task) =>
      isReleased(task)
        ? { kind: "tool-approved", override_args: task.proposed ? callOf(task.artefact).args : undefined }
        : { kind: "tool-denied", message: refusalOf(task) },
    ),
    calls: byCall("result", (task) =>
      isReleased(task)
        ? { kind: "tool-return", return_value: callOf(task.artefact).result }
        : { kind: "model-retry", message: refusalOf(task) },
    ),
    metadata: byCall(undefined, metadataOf),
  };
}

function isReleased(task: Task): boolean {
  return ["approved", "edited", "answered"].includes(statusOf(task));
}

function refusalOf(task: Task): string {
  const status = statusOf(task);
  if (status === "expired") return "The call expired before anyone decided it, so it was not run.";
  if (status === "cancelled") return "The call was cancelled before anyone decided it, so it was not run.";
  const step = decisiveStep(task);
  return step?.rationale ?? `Denied by ${nameOf(step?.by ?? POLICY)}.`;
}

function metadataOf(task: Task): DecisionMetadata {
  const step = task.state === "cancelled" ? undefined : decisiveStep(task);
  return {
    review_id: task.id,
    approver: step?.by,
    rationale: step?.rationale,
    tags: step?.tags,
    intent_preserved: step?.intentPreserved,
  };
}
