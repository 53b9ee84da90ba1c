import { and, eq, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { reviews } from "@/lib/db/schema";
import type { ReviewRow } from "@/lib/ledger/projection";

/** Whole rows, by id. */
export async function readReviews(
  db: Queryable,
  workspace: string,
  ids: string[],
): Promise<Map<string, ReviewRow>> {
  const rows = await db
    .select()
    .from(reviews)
    .where(and(eq(reviews.workspace, workspace), sql`${reviews.id} = any(${sql.param(ids)})`));
  return new Map(rows.map((row) => [row.id, row]));
}
