import { sql } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { KEYS, lookup } from "@/lib/db/lookup";
import { topics } from "@/lib/ledger/changes";
import { readReview } from "@/lib/ledger/projection";
import { presentRequest } from "./present";
import type { RequestView } from "./views";
import { checkId, visibleTask } from "./visibility";

const MAX_WAIT_SECONDS = 60;

export const waitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .transform((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
    .describe(`Seconds to hold the answer while the request is pending, ${MAX_WAIT_SECONDS} at most.`),
});

const reviewsOfRequest = lookup(sql`
  select request_id as key, *, (select stop is not null from workspaces where id = workspace) as stopped
  from reviews where request_id = any(${KEYS}) order by seq`);

export async function getRequest({ db, actor, url }: Context, id: string): Promise<RequestView> {
  requirePermission(actor.role, "readCalls");
  const found = await reviewsOfRequest(db, checkId(id, "request"));
  const tasks = found.map(readReview).filter((task) => task.workspace === actor.workspace && !task.relay);
  visibleTask(actor, tasks[0], "request");
  return presentRequest(id, tasks, url, found[0]?.stopped === true);
}

/** The request once it is resolved, or as it stands when the time is up. No connection is held meanwhile. */
export async function awaitRequest(
  ctx: Context,
  id: string,
  { seconds, signal }: { seconds: number; signal?: AbortSignal },
): Promise<RequestView> {
  let closings = 0;
  let resumed = false;
  let timeUp = seconds === 0;
  let check = (): void => {};
  const onEvent = (note: () => void) => (): void => {
    note();
    check();
  };

  // Subscribed before the first read, so that nothing falls between the read and the wait.
  const giveUp = onEvent(() => (timeUp = true));
  const timer = setTimeout(giveUp, seconds * 1000);
  signal?.addEventListener("abort", giveUp);
  const subscriptions = [
    ctx.changes.subscribe(
      topics.reviewClosed(id),
      onEvent(() => closings++),
    ),
    ctx.changes.subscribe(
      topics.releasesResumed(ctx.actor.workspace),
      onEvent(() => (resumed = true)),
    ),
  ];

  try {
    for (;;) {
      [closings, resumed] = [0, false];
      const request = await getRequest(ctx, id);
      if (request.status === "resolved" || timeUp) return request;
      // A request of a thousand calls is read again after the last decision, not after each.
      const pending = Math.max(1, request.reviews.filter((review) => review.status === "pending").length);
      await new Promise<void>((resolve) => {
        check = () => {
          if (timeUp || (request.held ? resumed : closings >= pending)) resolve();
        };
        check();
      });
    }
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
    for (const unsubscribe of subscriptions) unsubscribe();
  }
}
