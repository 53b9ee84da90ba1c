import { requirePermission } from "@/lib/access/permissions";
import { newId } from "@/lib/access/tokens";
import { judgeSubmission } from "@/lib/chap/controls";
import { POLICY } from "@/lib/chap/envelope";
import type { Task } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { label, parseInput } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { concerning, Problem } from "@/lib/problem";
import { getRequest } from "./get-request";
import { presentRequest } from "./present";
import { concerningCall, parseSubmission, type Submission, type SubmittedCall } from "./request-input";
import { addressing, deadlineAfter } from "./review-request";
import { decideByRule, recordOf } from "./ruling";
import type { RequestView } from "./views";

const keyInput = label(256).optional();

/** Opens a review for each call, all of them or none. A repeat of an idempotency key finds the first request. */
export async function submitRequest(
  ctx: Context,
  input: unknown,
  idempotencyKey?: string,
): Promise<{ request: RequestView; created: boolean }> {
  const { workspace, participant: agent, role } = ctx.actor;
  requirePermission(role, "submit");
  if (ctx.actor.relay) throw new Problem("forbidden", "A relay key only records, through /chap.");
  const key = concerning("Idempotency-Key", () => parseInput(keyInput, idempotencyKey));
  const submission = parseSubmission(input);
  const { fingerprint } = submission;

  const outcome = await ctx.ledger.write(ctx.actor, { idempotencyKeys: key ? [key] : [] }, (draft) => {
    const known = key ? draft.knownRequest(agent, key) : undefined;
    if (known?.fingerprint === fingerprint) return { repeats: known.id };
    if (known) throw new Problem("idempotency_conflict", "This Idempotency-Key was used for other calls.");

    const id = newId("req");
    draft.addRequest({
      id,
      workspace,
      agent,
      idempotencyKey: key,
      fingerprint,
      runId: submission.run_id,
      conversationId: submission.conversation_id,
      scope: submission.scope,
      tools: submission.tools,
      explanations: submission.explanations,
    });
    const tasks = submission.calls.map((each) =>
      concerningCall(each.call.tool_call_id, () => openReview(draft, { id, agent }, submission, each)),
    );
    return presentRequest(id, tasks, ctx.url, draft.workspace.stop !== null);
  });

  if ("repeats" in outcome) return { request: await getRequest(ctx, outcome.repeats), created: false };
  return { request: outcome, created: true };
}

function openReview(
  draft: Draft,
  { id: request_id, agent }: { id: string; agent: string },
  submission: Submission,
  { call, artefact, wants }: SubmittedCall,
): Task {
  const editable = wants === "decision" && (submission.editable ?? true);
  const { id: task_id } = draft.append("task.create", agent, {
    assignee: agent,
    kind: call.tool,
    input: artefact,
    countersign: { request_id, editable, wants },
  });
  draft.append("task.complete", agent, { task_id, output: artefact });

  const ruling = judgeSubmission(draft.workspace, agent, call, wants === "result");
  const { action, requirements, expiresIn } = ruling;
  const task = draft.append("review.request", agent, {
    task_id,
    artefact,
    ...(action === "review" ? addressing(draft.workspace.id, requirements) : { to: [POLICY] }),
    deadline: action === "review" ? deadlineAfter(draft.now, expiresIn, submission.expires_in) : undefined,
    countersign: recordOf(ruling),
  });
  return decideByRule(draft, task, ruling);
}
