import { z } from "zod";
import { withContent } from "@/lib/chap/content";
import { judgeSubmission } from "@/lib/chap/controls";
import type { Terms } from "@/lib/chap/envelope";
import { ANY_ONE, askedBeyondDefault, REVIEW_RULE } from "@/lib/chap/quorum";
import { callOf, earliest, type Task } from "@/lib/chap/task";
import { isParty } from "@/lib/chap/work";
import { jsonValue, list, parseInput } from "@/lib/input";
import type { Json } from "@/lib/json/value";
import type { Draft } from "@/lib/ledger/draft";
import { Problem } from "@/lib/problem";
import { deadlineAfter } from "@/lib/reviews/review-request";
import { decideByRule, recordOf } from "@/lib/reviews/ruling";
import { appendFor, changeTask, type Message, onTask, optional, participantName } from "./message";

const completion = onTask.extend({ output: jsonValue.default(null), confidence: optional(jsonValue) });

const reviewRequest = onTask.extend({
  artefact: jsonValue,
  to: z.preprocess(
    (to) => (typeof to === "string" ? [to] : to),
    list(participantName, 100).refine((to) => to.length > 0, "Name at least one reviewer."),
  ),
  rule: optional(z.string().regex(REVIEW_RULE, "Expected any_one_approves, all_approve or quorum:N.")),
  deadline: optional(
    z.iso
      .datetime({ offset: true, error: "Expected a time with its zone, such as 2027-01-31T12:00:00Z." })
      .transform((time) => new Date(time).toISOString())
      .refine((time) => /^[12]/.test(time), "That is too far from now."),
  ),
});

export async function completeTask(message: Message): Promise<object> {
  const done = parseInput(completion, message.params);
  return changeTask(message, done.task_id, (draft, task) => {
    const complete = (terms?: Terms): Task =>
      appendFor(message, draft, "task.complete", { ...done, ...terms });
    if (!task.chap?.reviewRequired) return { state: complete().state };
    // Work that comes back after a revision goes to the same people.
    const { to, rule } = task.chap;
    const asked = to.length > 0 ? { to, rule } : { to: [`workspace:${draft.workspace.id}`] };
    return { state: openReview(draft, task, done.output, asked, complete).state, review_id: task.id };
  });
}

export async function requestReview(message: Message): Promise<object> {
  const { task_id, artefact, ...asked } = parseInput(reviewRequest, message.params);
  const { from } = message;
  return changeTask(message, task_id, (draft, task) => {
    const request = (terms: Terms): Task =>
      appendFor(message, draft, "review.request", { task_id, artefact, ...terms });
    const isOpen = task.state === "review_requested";
    if (isOpen ? !isParty(task, from) : from !== task.agent) {
      throw new Problem("forbidden", "Only a task's assignee asks for its review.");
    }
    if (!isOpen)
      return { state: openReview(draft, task, artefact, asked, request).state, review_id: task_id };
    const { state, chap } = request(asked);
    return { state, review_id: task_id, amended: true, requested_to: chap?.to };
  });
}

/** The rules add to what the agent asks for. They have no say over a record of what happened elsewhere. */
function openReview(
  draft: Draft,
  task: Task,
  content: Json,
  asked: Terms,
  append: (terms: Terms) => Task,
): Task {
  if (task.relay) return append(asked);
  const needsPerson = askedBeyondDefault({ to: asked.to, rule: asked.rule ?? ANY_ONE }).length > 0;
  const call = callOf(withContent(task, content).artefact);
  const ruling = judgeSubmission(draft.workspace, task.agent, call, needsPerson);
  const soonest = earliest(asked.deadline ?? null, deadlineAfter(draft.now, ruling.expiresIn) ?? null);
  const deadline = (ruling.action === "review" && soonest) || undefined;
  return decideByRule(draft, append({ ...asked, deadline, countersign: recordOf(ruling) }), ruling);
}
