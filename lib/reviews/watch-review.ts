import { and, eq, gt, ne } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { incoming } from "@/lib/db/incoming";
import { reviews, viewers } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { checkId, visibleTo } from "./visibility";

/** A browser that has a review open asks every two seconds. One that has not for this long has left. */
const PRESENT_MS = 6000;

/** Notes that this person has the review open. Says who else has, and how far the review has got. */
export async function watchReview(
  { db, actor }: Context,
  input: { id: string },
): Promise<{ steps: number; viewers: string[] }> {
  requirePermission(actor.role, "readAll");
  const reviewId = checkId(parseInput(z.object({ id: z.string() }), input).id, "review");
  const { workspace, participant } = actor;
  const now = Date.now();

  const [[review], others] = await Promise.all([
    db
      .select({ steps: reviews.steps })
      .from(reviews)
      .where(and(visibleTo(actor), eq(reviews.id, reviewId))),
    db
      .select({ participant: viewers.participant })
      .from(viewers)
      .where(
        and(
          eq(viewers.workspace, workspace),
          eq(viewers.reviewId, reviewId),
          ne(viewers.participant, participant),
          gt(viewers.seenAt, new Date(now - PRESENT_MS).toISOString()),
        ),
      ),
    db
      .insert(viewers)
      .values({ workspace, participant, reviewId, seenAt: new Date(now).toISOString() })
      .onConflictDoUpdate({
        target: [viewers.workspace, viewers.participant],
        set: incoming("reviewId", "seenAt"),
      }),
  ]);
  return { steps: review?.steps.length ?? 0, viewers: others.map((viewer) => viewer.participant) };
}
