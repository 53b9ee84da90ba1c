// How far the chains have got, for a server that may not have been told.
import { eq, isNotNull, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { reviews, signing, workspaces } from "@/lib/db/schema";

export interface Progress {
  id: string;
  length: number;
  stopped: boolean;
  alarmed: boolean;
}

export async function readChains(db: Queryable): Promise<Map<string, Progress>> {
  const chains = await db
    .select({
      id: workspaces.id,
      length: workspaces.chainLength,
      stopped: isNotNull(workspaces.stop).mapWith(Boolean),
      alarmed: isNotNull(signing.alarm).mapWith(Boolean),
    })
    .from(workspaces)
    .leftJoin(signing, eq(signing.workspace, workspaces.id));
  return new Map(chains.map((chain) => [chain.id, chain]));
}

/** The request's id for each review that has closed since its chain had the given length. */
export async function requestsClosedSince(
  db: Queryable,
  chains: readonly Pick<Progress, "id" | "length">[],
): Promise<string[]> {
  if (chains.length === 0) return [];
  // `offset 0` keeps this an index scan for each chain. A join would be planned for a third of the table.
  const rows = await db.execute<{ id: string }>(sql`
    select closed.id
    from json_to_recordset(${JSON.stringify(chains)}) as chain (id text, length bigint),
    lateral (
      select ${reviews.requestId} as id from ${reviews}
      where ${reviews.workspace} = chain.id
        and ${reviews.closedSeq} between chain.length and ${Number.MAX_SAFE_INTEGER}
      offset 0
    ) as closed`);
  return rows.map((row) => row.id);
}
