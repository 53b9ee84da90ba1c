import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { termCounts } from "@/lib/db/schema";
import { ANY_TERM, EVERY_AGENT } from "@/lib/db/shelve";
import { isOneSlipFrom, synonymsOf } from "@/lib/text/kin";
import { termsOf } from "@/lib/text/terms";
import type { Reach } from "./shelf";

/** What a term is worth that only stands for one of the query's. */
const SHARE = { synonym: 0.5, misspelt: 0.7 };
const MAX_MISSPELT = 30;

export interface WeighedQuery {
  /** How many memories are in reach. */
  total: number;
  /** The terms that some of those hold, the rarest first. */
  terms: Map<string, { holders: number; weight: number }>;
  /** Neighbouring terms, with a space between. */
  pairs: Set<string>;
}

/** Gives each of a query's terms BM25's weight for its rarity among the memories in reach. */
export async function weighQuery(db: Queryable, reach: Reach, query: string): Promise<WeighedQuery> {
  const typed = termsOf(query);
  const shares = new Map([
    ...typed.flatMap(synonymsOf).map((term) => [term, SHARE.synonym] as const),
    ...typed.map((term) => [term, 1] as const),
  ]);
  const counts = await countHolders(db, reach, sql`term = any(${sql.param([ANY_TERM, ...shares.keys()])})`);
  const total = counts.get(ANY_TERM) ?? 0;
  counts.delete(ANY_TERM);

  const unknown = [...new Set(typed)].filter((term) => /^[a-z]{5,}$/.test(term) && !counts.has(term));
  for (const [term, holders] of await findRespellings(
    db,
    reach,
    total > 0 ? unknown.slice(0, MAX_MISSPELT) : [],
  )) {
    counts.set(term, holders);
  }
  const weighed = [...counts].map(([term, holders]) => {
    const rarity = Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
    return [term, { holders, weight: rarity * (shares.get(term) ?? SHARE.misspelt) }] as const;
  });
  return {
    total,
    terms: new Map(weighed.sort(([, a], [, b]) => a.holders - b.holders)),
    pairs: new Set(typed.slice(1).map((term, i) => `${typed[i]} ${term}`)),
  };
}

/** Slips seldom come in a word's first three letters, so only the terms that begin with those are read. */
async function findRespellings(db: Queryable, reach: Reach, words: string[]): Promise<[string, number][]> {
  if (words.length === 0) return [];
  const alike = sql`term = any(array(
    select near.term from unnest(${sql.param(words)}::text[]) as word, lateral (
      select term from ${termCounts}
      where workspace = ${reach.workspace} and term >= left(word, 3) collate "C" and term < left(word, 3) || '{' collate "C"
        and abs(length(term) - length(word)) <= 1
      order by term limit 200) as near))`;
  const counts = await countHolders(db, reach, alike);
  return [...counts].filter(([term]) => words.some((word) => isOneSlipFrom(word, term)));
}

async function countHolders(
  db: Queryable,
  { workspace, scope, agent }: Reach,
  which: SQL,
): Promise<Map<string, number>> {
  const inReach = and(
    eq(termCounts.workspace, workspace),
    scope === undefined ? undefined : eq(termCounts.scope, scope),
    agent === undefined ? undefined : inArray(termCounts.agent, [agent, EVERY_AGENT]),
  );
  const rows = await db.execute<{ term: string; holders: number }>(
    sql`select term, sum(count)::int as holders from ${termCounts} where ${inReach} and ${which} group by term`,
  );
  return new Map(rows.map(({ term, holders }) => [term, holders]));
}
