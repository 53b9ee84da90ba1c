import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { sameValue } from "@/lib/chap/conditions";
import { OUTCOMES } from "@/lib/chap/envelope";
import { encodeNumbers } from "@/lib/chap/numbers";
import { argsDigestOf } from "@/lib/chap/run";
import { callOf, type Task } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { jsonObject, jsonValue, label, parseInput } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { presentReview } from "./present";
import type { ReviewView } from "./views";
import { checkId, visibleTask } from "./visibility";

export const claimInput = z.object({
  claimant: label(256).describe("Random for each attempt to run the call."),
});

export const outcomeInput = z.object({
  status: z.enum(OUTCOMES),
  args: jsonObject.describe("What the tool really ran with."),
  result: jsonValue.optional().describe("It goes on the chain for good, so leave out anything secret."),
});

/** The right to run an approved call. Only the first claimant gets it, and may ask again until it reports. */
export function claimCall(ctx: Context, id: string, input: unknown): Promise<ReviewView> {
  const { claimant } = parseInput(claimInput, input);
  return asRunner(ctx, id, (draft, task) =>
    task.run?.claimant === claimant && !task.run.outcome ? task : claim(ctx, draft, task, claimant),
  );
}

/** Records what really ran. A repeat of the same report changes nothing. */
export function reportOutcome(ctx: Context, id: string, input: unknown): Promise<ReviewView> {
  const { status, args, result } = parseInput(outcomeInput, input);
  return asRunner(ctx, id, (draft, task) => {
    // Many languages cannot keep a number's spelling, and 0.10 that comes back as 0.1 is the same call.
    const approved = callOf(task.artefact).args;
    const differs = !sameValue(approved, args);
    const ran = encodeNumbers({ args: differs ? args : approved, ...(result !== undefined && { result }) });
    const { outcome } = task.run ?? claim(ctx, draft, task, "unclaimed").run ?? {};
    if (outcome?.status === status && outcome.argsDigest === argsDigestOf(ran)) return task;
    return draft.append("countersign.outcome", ctx.actor.participant, {
      task_id: id,
      status,
      differs,
      ...ran,
    });
  });
}

function claim({ actor }: Context, draft: Draft, task: Task, claimant: string): Task {
  const params = { task_id: task.id, claimant, args_digest: argsDigestOf(task.artefact) };
  return draft.append("countersign.claim", actor.participant, params);
}

async function asRunner(
  { ledger, actor, url }: Context,
  id: string,
  command: (draft: Draft, task: Task) => Task,
): Promise<ReviewView> {
  requirePermission(actor.role, "submit");
  const needs = { tasks: [checkId(id, "review")] };
  const task = await ledger.write(actor, needs, (draft) =>
    command(draft, visibleTask(actor, draft.task(id))),
  );
  return presentReview(task, url);
}
