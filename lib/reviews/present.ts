import { nameOf, POLICY } from "@/lib/chap/envelope";
import { approvalsMissing, highestRisk } from "@/lib/chap/quorum";
import { runStatusOf } from "@/lib/chap/run";
import { callOf, decisiveStep, isClosed, statusOf, type Task } from "@/lib/chap/task";
import type { RequestView, Results, ReviewView } from "./views";

export function presentReview(task: Task, baseUrl: string): ReviewView {
  const { tool, tool_call_id, args, result } = callOf(task.artefact);
  const status = statusOf(task);
  const { run } = task;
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
    relayed_by: task.relay ?? undefined,
    run: run
      ? { status: runStatusOf(run), claimed_at: run.claimedAt, args_differ: run.outcome?.differs ?? false }
      : undefined,
  };
}

export function presentRequest(
  id: string,
  tasks: readonly Task[],
  baseUrl: string,
  stopped: boolean,
): RequestView {
  const reviews = tasks.map((task) => presentReview(task, baseUrl));
  if (!tasks.every(isClosed)) return { id, status: "pending", reviews };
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

function metadataOf(task: Task): Results["metadata"][string] {
  const step = task.state === "cancelled" ? undefined : decisiveStep(task);
  return {
    review_id: task.id,
    approver: step?.by,
    rationale: step?.rationale,
    tags: step?.tags,
    intent_preserved: step?.intentPreserved,
  };
}
