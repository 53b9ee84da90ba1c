// BM25 over the terms in `memories`. Postgres finds candidates by a query's rarest terms, and all its terms rank them.
import { and, desc, eq, inArray, or, type SQL, sql, sum } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { memories, termCounts } from "@/lib/db/schema";
import { ANY_TERM, EVERY_AGENT } from "@/lib/db/shelve";
import { termsOf } from "@/lib/text/terms";
import { MEMORY, type Memory } from "./record";
import type { Reach } from "./shelf";

/** About how many memories are scored, whatever the size of the store. */
const CANDIDATES = 1500;
/** BM25's two constants. A term counts once in a memory. */
const [K1, B] = [1.2, 0.75];
const USUAL_TERMS = 30;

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

/** The best matches first, and the newer of two that match alike. */
export async function rankMemories(db: Queryable, search: Search): Promise<Hit[]> {
  const counts = await countHolders(db, search);
  const total = counts.get(ANY_TERM) ?? 0;
  counts.delete(ANY_TERM);
  const weights = new Map(
    [...counts].map(([term, n]) => [term, Math.log(1 + (total - n + 0.5) / (n + 0.5))]),
  );

  const scored = (await findCandidates(db, search, counts)).map(({ id, terms: text }) => {
    const terms = text.split(" ");
    const matched = terms.reduce((score, term) => score + (weights.get(term) ?? 0), 0);
    return { id, score: (matched * (K1 + 1)) / (1 + K1 * (1 - B + (B * terms.length) / USUAL_TERMS)) };
  });
  const best = scored.sort((a, b) => b.score - a.score || b.id - a.id).slice(0, search.limit);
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

/** For each of the query's terms that some memory in reach holds, how many do. The rarest come first. */
async function countHolders(
  db: Queryable,
  { workspace, scope, agent, query }: Search,
): Promise<Map<string, number>> {
  const holders = sum(termCounts.count).mapWith(Number);
  const rows = await db
    .select({ term: termCounts.term, holders })
    .from(termCounts)
    .where(
      and(
        eq(termCounts.workspace, workspace),
        sql`${termCounts.term} = any(${sql.param([ANY_TERM, ...termsOf(query)])})`,
        scope === undefined ? undefined : eq(termCounts.scope, scope),
        agent === undefined ? undefined : inArray(termCounts.agent, [agent, EVERY_AGENT]),
      ),
    )
    .groupBy(termCounts.term)
    .orderBy(holders);
  return new Map(rows.map(({ term, holders }) => [term, holders]));
}

async function findCandidates(
  db: Queryable,
  search: Search,
  counts: Map<string, number>,
): Promise<{ id: number; terms: string }[]> {
  const rare: string[] = [];
  let postings = 0;
  for (const [term, holders] of counts) {
    postings += holders;
    if (postings <= CANDIDATES) rare.push(term);
  }
  const common = [...counts.keys()].slice(rare.length);

  const holding = (condition: SQL, limit: number) =>
    db.execute<{ id: string; terms: string }>(sql`
      select id, array_to_string(terms, ' ') as terms from ${memories}
      where ${and(withinReach(search), search.where ?? IN_USE, condition)}
      order by ${desc(memories.id)} limit ${limit}`);
  const found = await Promise.all([
    rare.length > 0 ? holding(sql`terms && ${sql.param(rare)}`, CANDIDATES) : [],
    common.length > 0 ? holding(sql`terms @> ${sql.param(common.slice(0, 1))}`, 200) : [],
  ]);

  const oldestFirst = found
    .flat()
    .map(({ id, terms }) => ({ id: Number(id), terms }))
    .sort((a, b) => a.id - b.id);
  return [...new Map(oldestFirst.map((each) => [search.keepRepeats ? each.id : each.terms, each])).values()];
}
