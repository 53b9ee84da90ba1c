import { z } from "zod";
import { contentOf } from "@/lib/chap/content";
import type { Artefact } from "@/lib/chap/envelope";
import { applyPatch, type Operation } from "@/lib/chap/patch";
import { callOf, type Task } from "@/lib/chap/task";
import { checkChange } from "@/lib/chap/votes";
import { jsonValue, label, list, parseInput, prose } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { Problem } from "@/lib/problem";
import { asDecider, checkMayVote } from "@/lib/reviews/as-decider";
import { decideTask, judgeAfresh, tagsInput } from "@/lib/reviews/decide-review";
import { findReview } from "@/lib/reviews/get-review";
import { abstainFromReview } from "@/lib/reviews/pass-review";
import { appendFor, changeTask, type Message, onTask, optional } from "./message";

// A call that came through the REST API goes to that door's own operations, and so under all of its rules.

const verdict = onTask.extend({ approved_artefact_digest: optional(z.string()), tags: tagsInput });
const boundVerdict = verdict.extend({ approved_artefact_digest: z.string() });
const approval = verdict.extend({ comment: prose });
const rejection = approval.extend({ request_revision: optional(z.boolean()) });
const overriding = verdict.extend({
  diff: jsonValue.transform((diff) => diff as Operation[]),
  rationale: z.string().max(10_000),
  intent_preserved: optional(z.boolean()),
  policy_refs: optional(list(label(300), 100)),
  logical_id: optional(label(300)),
  instance_id: optional(label(300)),
});
const abstention = onTask.extend({ reason: z.string().max(10_000), category: optional(label(100)) });

export async function approve(message: Message): Promise<object> {
  const params = parseInput(approval, message.params);
  const { state } = await decide(message, params, "approve", {
    submitted: () => ({ decision: "approve", rationale: params.comment }),
    record: (draft, bound) => appendFor(message, draft, "decide.approve", bound),
  });
  return { state };
}

export async function reject(message: Message): Promise<object> {
  const params = parseInput(rejection, message.params);
  const { state } = await decide(message, params, "deny", {
    submitted: () => ({ decision: "deny", rationale: params.comment }),
    record: (draft, bound) => appendFor(message, draft, "decide.reject", bound),
  });
  return { state };
}

export async function override(message: Message): Promise<object> {
  const params = parseInput(overriding, message.params);
  const { rationale, intent_preserved } = params;
  const task = await decide(message, params, "edit", {
    async submitted() {
      const task = await underReview(message, params);
      const changed = applyPatch(task.artefact, params.diff);
      checkChange(task, changed);
      const { args, result } = callOf(changed as Artefact);
      const change = task.wants === "result" ? { decision: "answer", result } : { decision: "edit", args };
      return { ...change, rationale, intent_preserved };
    },
    record(draft, bound) {
      const changed = appendFor(message, draft, "decide.override", bound);
      if (changed.relay) return changed;
      if (!rationale.trim()) throw new Problem("invalid_input", "A rationale is required to edit a call.");
      return judgeAfresh(draft, changed, message.from);
    },
  });
  const id = `art_${task.id.slice("tsk_".length)}_${task.steps.length}`;
  return { state: task.state, override_artefact_id: id, applied: contentOf(task) };
}

export async function abstain(message: Message): Promise<object> {
  const params = parseInput(abstention, message.params);
  const { ctx } = message;
  if (!(await findReview(ctx, params.task_id)).chap) {
    await abstainFromReview(ctx, params.task_id, params);
    return { state: "review_requested" };
  }
  const record = (draft: Draft): Task => appendFor(message, draft, "abstain.declare", params);
  return { state: (await vote(message, params.task_id, "abstain", record)).state };
}

/** The call as this person saw it. A patch means nothing against any other. */
function underReview({ ctx, from }: Message, params: z.output<typeof verdict>): Promise<Task> {
  const { task_id: id, approved_artefact_digest: digest } = parseInput(boundVerdict, params);
  return asDecider(ctx, { id, attempted: "edit" }, (draft, task) => {
    checkMayVote(draft, task, from, digest);
    return task;
  });
}

interface Ways<Params> {
  /** The same decision in the REST API's terms. */
  submitted(): object | Promise<object>;
  record(draft: Draft, bound: Params & { approved_artefact_digest: string }): Task;
}

async function decide<Params extends z.output<typeof verdict>>(
  message: Message,
  params: Params,
  attempted: string,
  { submitted, record }: Ways<Params>,
): Promise<Task> {
  const { task_id: id, approved_artefact_digest: digest, tags } = params;
  if (!(await findReview(message.ctx, id)).chap)
    return decideTask(message.ctx, id, { ...(await submitted()), digest, tags });

  return vote(message, id, attempted, (draft, task) => {
    if (digest === undefined && !task.relay) checkUnambiguous(draft, task, message.from);
    return record(draft, { ...params, approved_artefact_digest: digest ?? task.digest });
  });
}

function vote(
  message: Message,
  id: string,
  attempted: string,
  command: (draft: Draft, task: Task) => Task,
): Promise<Task> {
  return message.relayed
    ? changeTask(message, id, command)
    : asDecider(message.ctx, { id, attempted }, command);
}

/** A decision may leave out its digest only if there was never other content that the person could have seen. */
function checkUnambiguous(draft: Draft, task: Task, participant: string): void {
  checkMayVote(draft, task, participant, task.digest);
  if (task.steps.every(({ kind }) => kind === "approve" || kind === "ask")) return;
  throw new Problem(
    "stale_digest",
    "This task has been changed or reopened, so send approved_artefact_digest.",
  );
}
