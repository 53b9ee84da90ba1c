import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { EVERY_AGENT, memories, type Origin, TERMS_AND_READER } from "@/lib/db/schema";
import { MEMORY, type Memory } from "./record";
import { type Candidate, pickBest } from "./score";
import type { Reach } from "./shelf";
import { type WeighedQuery, weighQuery } from "./weigh-query";

/** How many memories are scored, whatever the size of the store: for rare terms, and for a common one. */
const CANDIDATES = { rare: 1000, common: 200 };
/** With this many holders, the latest are sooner found by reading back from the newest memory than by the index. */
const EVERYWHERE = 5000;

export interface Search extends Reach {
  query: string;
  limit: number;
  /** Which of the memories in reach to take. Unless it is given, those that are in use. */
  where?: SQL;
  /** Unless it is set, a correction that was made many times is given once. */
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

async function findCandidates(db: Queryable, search: Search, query: WeighedQuery): Promise<Candidate[]> {
  if (query.terms.size === 0) return [];
  const wanted = and(withinReach(search), search.where ?? IN_USE);
  // The index of terms spans every scope and workspace, so a small one is quicker to read whole.
  const found =
    query.total <= CANDIDATES.rare
      ? sql`select id, origin, terms from ${memories} where ${wanted}`
      : byTerms(query, search, wanted);
  const rows = await db.execute<{ id: string; origin: Origin; terms: string }>(sql`
    select id, origin, array_to_string(terms, ' ') as terms from (${found}) as found
    order by id desc limit ${2 * CANDIDATES.rare}`);

  const distinct = new Map<string, Candidate>();
  for (const { id, origin, terms } of rows.toReversed()) {
    const isPrecedent = origin === "precedent";
    distinct.set(isPrecedent && !search.keepRepeats ? terms : id, {
      id: Number(id),
      terms: terms.split(" "),
      isPrecedent,
    });
  }
  return [...distinct.values()];
}

/** All who hold one of the rarest terms, and the latest who hold the next. */
function byTerms({ terms }: WeighedQuery, { agent }: Reach, wanted: SQL | undefined): SQL {
  const rare: string[] = [];
  let postings = 0;
  for (const [term, { holders }] of terms) {
    postings += holders;
    if (postings <= CANDIDATES.rare) rare.push(term);
  }
  const readers = agent === undefined ? [null] : [agent, EVERY_AGENT];
  // `offset 0` leaves Postgres no way but the index of terms. Without statistics it would read the shelf for each term.
  const holding = (some: string[]): SQL => sql`
    select id, origin, terms
    from unnest(${sql.param(some)}::text[]) as term, unnest(${sql.param(readers)}::text[]) as reader, lateral (
      select * from ${memories} where ${TERMS_AND_READER} @> array_remove(array[term, reader], null) offset 0) as memories
    where ${wanted}`;
  const [next, { holders = 0 } = {}] = [...terms].at(rare.length) ?? [];
  if (next === undefined) return holding(rare);
  const holdingNext =
    holders < EVERYWHERE
      ? holding([next])
      : sql`select id, origin, terms from ${memories} where ${wanted} and ${next} = any(terms)`;
  return sql`${holding(rare)} union all (${holdingNext} order by id desc limit ${CANDIDATES.common})`;
}
