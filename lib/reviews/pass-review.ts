import { z } from "zod";
import { contentOf } from "@/lib/chap/content";
import { nameOf } from "@/lib/chap/envelope";
import { whyNotDecider } from "@/lib/chap/votes";
import type { Context } from "@/lib/context";
import { label, parseInput, prose } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { asDecider, checkMayVote } from "./as-decider";
import { presentReview } from "./present";
import { addressing } from "./review-request";
import type { ReviewView } from "./views";

const withReason = z.object({ reason: prose.pipe(z.string("A reason is required.")) });
const withColleague = withReason.extend({ colleague: label(300) });

/** Says on the record why this person will not decide. The call stays open, with the votes that it has. */
export async function abstainFromReview(ctx: Context, id: string, input: unknown): Promise<ReviewView> {
  const { reason } = parseInput(withReason, input);
  const { participant, workspace } = ctx.actor;
  const task = await asDecider(ctx, { id, attempted: "abstain" }, (draft, task) => {
    const { requirements, approvers, deadline } = task;
    draft.append("abstain.declare", participant, { task_id: id, reason });
    // In CHAP an abstention closes the review.
    return draft.append("review.request", participant, {
      task_id: id,
      artefact: contentOf(task),
      ...addressing(workspace, requirements, approvers),
      deadline: deadline ?? undefined,
    });
  });
  return presentReview(task, ctx.url);
}

/** Brings the call to a colleague's notice. It gives them no say that the rules do not. */
export async function askColleague(ctx: Context, id: string, input: unknown): Promise<ReviewView> {
  const { reason, colleague } = parseInput(withColleague, input);
  const { participant } = ctx.actor;
  const task = await asDecider(ctx, { id, attempted: "ask", participants: [colleague] }, (draft, task) => {
    if (
      colleague === participant ||
      task.approvers.includes(colleague) ||
      whyNotDecider(task, colleague, draft.roleOf(colleague))
    ) {
      throw new Problem("invalid_input", `${nameOf(colleague)} cannot add a vote to this call.`);
    }
    checkMayVote(draft, task, colleague, task.digest);
    return draft.append("review.request", participant, {
      task_id: id,
      artefact: contentOf(task),
      to: [colleague],
      comment: reason,
    });
  });
  return presentReview(task, ctx.url);
}
