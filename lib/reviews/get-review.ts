import { sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { KEYS, lookup } from "@/lib/db/lookup";
import { type ReviewRow, readReview } from "@/lib/ledger/projection";
import { presentReview } from "./present";
import type { ReviewView } from "./views";
import { checkId, visibleTask } from "./visibility";

export async function getReview(ctx: Context, id: string): Promise<ReviewView> {
  return presentReview(await findReview(ctx, id), ctx.url);
}

const reviewWithId = lookup(sql`select id as key, * from reviews where id = any(${KEYS})`);

export async function findReview({ db, actor }: Context, id: string): Promise<ReviewRow> {
  requirePermission(actor.role, "readCalls");
  const found = (await reviewWithId(db, checkId(id, "review"))).map(readReview);
  return visibleTask(
    actor,
    found.find(({ workspace }) => workspace === actor.workspace),
  );
}
