import { and, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { Queryable } from "@/lib/db/client";
import { blocks, entries, summaries } from "@/lib/db/schema";

/** The entries in a block. Every search reads those after the last finished one, so it is not larger. */
export const BLOCK = 8192;

/** Of seqs. `to` is exclusive. */
export interface Range {
  from: number;
  to: number;
}

export type Summary = Pick<typeof summaries.$inferSelect, "kind" | "key" | "data">;

export function rangeOfBlock(block: number): Range {
  return { from: block * BLOCK, to: (block + 1) * BLOCK };
}

export function within(seq: PgColumn, { from, to }: Range): SQL | undefined {
  return and(gte(seq, from), lt(seq, to));
}

/** The summaries of the blocks that a range touches. */
export function summariesOf(workspace: string, { from, to }: Range): SQL | undefined {
  const touched = { from: Math.floor(from / BLOCK), to: Math.ceil(to / BLOCK) };
  return and(eq(summaries.workspace, workspace), within(summaries.block, touched));
}

/** The seq at which the summaries end. A block's link vouches for the blocks before it too. */
export async function readSummarised(db: Queryable, workspace: string): Promise<number> {
  const next = and(
    eq(entries.workspace, workspace),
    eq(entries.seq, sql`(blocks.block + 1)::bigint * ${BLOCK}`),
  );
  const [last] = await db
    .select({ block: blocks.block })
    .from(blocks)
    .where(
      and(
        eq(blocks.workspace, workspace),
        eq(blocks.link, db.select({ link: entries.prevHash }).from(entries).where(next)),
      ),
    )
    .orderBy(desc(blocks.block))
    .limit(1);
  return last ? rangeOfBlock(last.block).to : 0;
}
