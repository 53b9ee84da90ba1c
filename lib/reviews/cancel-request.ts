import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { getRequest } from "./get-request";
import type { RequestView } from "./views";

/** Withdraws whatever is still pending. Decisions that were made first stand. */
export async function cancelRequest(ctx: Context, id: string): Promise<RequestView> {
  const { reviews } = await getRequest(ctx, id);
  requirePermission(ctx.actor.role, "submit");
  const tasks = reviews.filter((review) => review.status === "pending").map((review) => review.id);

  await ctx.ledger.write(ctx.actor, { tasks }, (draft) => {
    for (const task_id of tasks) {
      if (draft.task(task_id)?.state !== "review_requested") continue;
      draft.append("control.cancel", ctx.actor.participant, { task_id, reason: "withdrawn" });
    }
  });
  return getRequest(ctx, id);
}
