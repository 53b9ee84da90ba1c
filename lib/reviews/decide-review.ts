import { z } from "zod";
import { may } from "@/lib/access/permissions";
import { contentOf, contentShownAs } from "@/lib/chap/content";
import { addedRequirements } from "@/lib/chap/controls";
import type { Call } from "@/lib/chap/envelope";
import { encodeNumbers } from "@/lib/chap/numbers";
import { createPatch } from "@/lib/chap/patch";
import { judge } from "@/lib/chap/policy";
import { approvalsMissing } from "@/lib/chap/quorum";
import { callOf, earliest, type Task } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { jsonObject, jsonValue, list, parseInput, prose, typedLabel } from "@/lib/input";
import { jsonEquals } from "@/lib/json/value";
import type { Draft } from "@/lib/ledger/draft";
import { concerning, Problem } from "@/lib/problem";
import { asDecider, checkMayVote } from "./as-decider";
import { objectionToEdit } from "./check-edit";
import { getBriefing } from "./get-briefing";
import { presentReview } from "./present";
import { addressing, deadlineAfter, ruleNames } from "./review-request";
import type { ReviewView } from "./views";
import { checkId } from "./visibility";

export const tagsInput = list(
  typedLabel(64).transform((tag) => tag.toLowerCase()),
  20,
)
  .nullish()
  .transform((tags) => (tags?.length ? [...new Set(tags)] : undefined));

// Strict, because `{decision: "approve", args}` would approve what its sender meant to change.
const common = z.strictObject({
  digest: z.string("The digest of the call that you saw is required.").max(100),
  rationale: prose,
  tags: tagsInput,
  intent_preserved: z.boolean().nullish(),
});

export const decisionInput = z.discriminatedUnion("decision", [
  common.extend({ decision: z.literal("approve") }),
  common.extend({ decision: z.literal("deny") }),
  common.extend({ decision: z.literal("edit"), args: jsonObject }),
  common.extend({ decision: z.literal("answer"), result: jsonValue }),
]);

type Decision = z.output<typeof decisionInput>;

export async function decideReview(ctx: Context, id: string, input: unknown): Promise<ReviewView> {
  return presentReview(await decideTask(ctx, id, input), ctx.url);
}

export async function decideTask(ctx: Context, id: string, input: unknown): Promise<Task> {
  const decision = parseInput(decisionInput, input);
  const { participant, role } = ctx.actor;
  const corrects = (decision.decision === "edit" || decision.decision === "deny") && may(role, "decide");
  const briefing = corrects ? await getBriefing(ctx, checkId(id, "review")) : undefined;
  // Checked ahead of the chain's lock. Should the call change meanwhile, the digest is stale anyway.
  const objection = briefing && decision.decision === "edit" && objectionToEdit(briefing, decision.args);

  return asDecider(ctx, { id, attempted: decision.decision }, (draft, task) => {
    checkMayVote(draft, task, participant, decision.digest);
    if (objection) throw objection;
    draft.hints = [briefing?.description, briefing?.explanationJson];
    return record(draft, task, participant, decision);
  });
}

function record(draft: Draft, task: Task, by: string, decision: Decision): Task {
  const verdict = { task_id: task.id, approved_artefact_digest: decision.digest, tags: decision.tags };
  if (decision.decision === "deny") {
    return draft.append("decide.reject", by, { ...verdict, comment: requiredRationale(decision) });
  }

  const call = changedCall(task, decision);
  const artefact = concerning("The changed call", () => encodeNumbers(call));
  if (jsonEquals(artefact, task.artefact)) {
    return draft.append("decide.approve", by, { ...verdict, comment: decision.rationale });
  }

  const rationale = decision.decision === "edit" ? requiredRationale(decision) : (decision.rationale ?? "");
  const changed = draft.append("decide.override", by, {
    ...verdict,
    diff: createPatch(contentOf(task), contentShownAs(task, artefact)),
    rationale,
    intent_preserved: decision.intent_preserved ?? true,
  });
  return judgeAfresh(draft, changed, by);
}

function changedCall(task: Task, decision: Decision): Call {
  const call = callOf(task.artefact);
  if (decision.decision === "edit") return { ...call, args: decision.args };
  if (decision.decision !== "answer") return call;
  if (task.wants === "result") return { ...call, result: decision.result };
  throw new Problem("invalid_input", "This call wants a decision, not a result: approve, edit or deny it.");
}

function requiredRationale({ decision, rationale }: Decision): string {
  if (rationale) return rationale;
  throw new Problem("invalid_input", `A rationale is required to ${decision} a call.`);
}

/** A changed call must satisfy the rules for its old arguments and its new ones. If not, it goes round again. */
export function judgeAfresh(draft: Draft, task: Task, editor: string): Task {
  const ruling = judge(draft.workspace.rules, task.agent, callOf(task.artefact));
  if (ruling.action === "deny") {
    throw new Problem(
      "denied_by_rule",
      `The rule ${ruleNames(ruling.requirements)} denies the changed call.`,
    );
  }
  const added = addedRequirements(task, ruling);
  const requirements = [...task.requirements, ...added];
  if (approvalsMissing(requirements, task.approvers) === 0) return task;

  return draft.append("review.request", editor, {
    task_id: task.id,
    artefact: contentOf(task),
    ...addressing(draft.workspace.id, requirements, task.approvers),
    deadline: earliest(task.deadline, deadlineAfter(draft.now, ruling.expiresIn) ?? null) ?? undefined,
    countersign: added.length > 0 ? { requirements: added } : undefined,
  });
}
