import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { memories } from "@/lib/db/schema";
import { MEMORY, type Memory } from "./record";
import { type Candidate, pickBest } from "./score";
import type { Reach } from "./shelf";
import { type WeighedQuery, weighQuery } from "./weigh-query";

/** How many memories are scored, whatever the size of the store: for rare terms, and for a common one. */
const CANDIDATES = { rare: 1000, common: 200 };

export interface Search extends Reach {
  query: string;
  limit: number;
  /** Which of the memories in reach to take. Unless it is given, those that are in use. */
  where?: SQL;
  /** Unless it is set, only the newest is given of memories that say the same. */
  keepRepeats?: boolean;
}

export interface Hit {
  memory: Memory;
  score: number;
}

export const IN_USE = eq(memories.retired, false);

export function withinReach({ workspace, scope, agent }: Reach): SQL | undefined {
  return and(
    eq(memories.workspace, workspace),
    scope === undefined ? undefined : eq(memories.scope, scope),
    agent === undefined ? undefined : or(eq(memories.agent, agent), eq(memories.shared, true)),
  );
}

/** The best matches first. Postgres finds candidates by the query's rarest terms, and all of its terms rank them. */
export async function rankMemories(db: Queryable, search: Search): Promise<Hit[]> {
  const query = await weighQuery(db, search, search.query);
  const best = pickBest(query, await findCandidates(db, search, query), search.limit);
  if (best.length === 0) return [];

  const ids = best.map(({ id }) => id);
  const found = await db
    .select(MEMORY)
    .from(memories)
    .where(and(eq(memories.workspace, search.workspace), inArray(memories.id, ids)));
  return best.flatMap(({ id, score }) =>
    found.filter((memory) => memory.id === id).map((memory) => ({ memory, score })),
  );
}

async function findCandidates(db: Queryable, search: Search, { terms }: WeighedQuery): Promise<Candidate[]> {
  const rare: string[] = [];
  let postings = 0;
  for (const [term, { holders }] of terms) {
    postings += holders;
    if (postings <= CANDIDATES.rare) rare.push(term);
  }
  const common = [...terms.keys()].at(rare.length);
  const wanted = and(withinReach(search), search.where ?? IN_USE);

  // One index scan for each term. Asked for them all at once, Postgres expects many rows and reads the table.
  const rows = await db.execute<{ id: string; terms: string }>(sql`
    select id, array_to_string(terms, ' ') as terms from (
      select found.* from unnest(${sql.param(rare)}::text[]) as term, lateral (
        select id, terms from ${memories} where ${wanted} and terms @> array[term] offset 0) as found
      union all (
        select id, terms from ${memories} where ${wanted} and terms @> array[${common ?? null}::text] and ${common !== undefined}
        order by id desc limit ${CANDIDATES.common})
    ) as candidates order by id limit ${2 * CANDIDATES.rare}`);

  const distinct = new Map(rows.map((row) => [search.keepRepeats ? row.id : row.terms, row]));
  return [...distinct.values()].map(({ id, terms }) => ({ id: Number(id), terms: terms.split(" ") }));
}
