import { and, asc, eq, gt, inArray } from "drizzle-orm";
import { z } from "zod";
import type { Context } from "@/lib/context";
import { bytesBefore, PAGE_BYTES } from "@/lib/db/page";
import { reviews } from "@/lib/db/schema";
import { parseInput, wholeNumber } from "@/lib/input";
import { presentReview } from "./present";
import type { ReviewView } from "./views";
import { visibleTo } from "./visibility";

export const pendingQuery = z.object({
  limit: wholeNumber.min(1).max(1000).default(100),
  cursor: wholeNumber.optional(),
});

/** Oldest first. A page of very large calls may be short; only a null cursor is the end. */
export async function listPending(
  { db, actor, url }: Context,
  input: unknown,
): Promise<{ reviews: ReviewView[]; next_cursor: string | null }> {
  const visible = visibleTo(actor);
  const { limit, cursor = -1 } = parseInput(pendingQuery, input);
  const candidates = await db
    .select({ id: reviews.id, seq: reviews.seq, bytesBefore: bytesBefore(reviews.artefact, reviews.seq) })
    .from(reviews)
    .where(and(visible, eq(reviews.status, "pending"), gt(reviews.seq, cursor)))
    .orderBy(asc(reviews.seq))
    .limit(limit + 1);
  const page = candidates.slice(0, limit).filter((row) => row.bytesBefore < PAGE_BYTES);

  const ids = page.map((row) => row.id);
  const tasks = await db
    .select()
    .from(reviews)
    .where(and(inArray(reviews.id, ids), eq(reviews.status, "pending")))
    .orderBy(asc(reviews.seq));
  return {
    reviews: tasks.map((task) => presentReview(task, url)),
    next_cursor: candidates.length > page.length ? String(page.at(-1)?.seq) : null,
  };
}
