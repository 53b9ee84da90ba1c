import { and, eq } from "drizzle-orm";
import type { Context } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
import type { ReviewRow } from "@/lib/ledger/projection";
import { presentReview } from "./present";
import type { ReviewView } from "./views";
import { checkId, visibleTask, visibleTo } from "./visibility";

export async function getReview(ctx: Context, id: string): Promise<ReviewView> {
  return presentReview(await findReview(ctx, id), ctx.url);
}

export async function findReview({ db, actor }: Context, id: string): Promise<ReviewRow> {
  const [row] = await db
    .select()
    .from(reviews)
    .where(and(visibleTo(actor), eq(reviews.id, checkId(id, "review"))));
  return visibleTask(actor, row);
}
