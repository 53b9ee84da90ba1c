import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { ANY_TERM } from "@/lib/db/memories";
import { EVERY_AGENT, termCounts } from "@/lib/db/schema";
import { resembles, synonymsOf } from "@/lib/text/kin";
import { termsOf } from "@/lib/text/terms";
import type { Reach } from "./shelf";

/** What a term is worth that only stands for one of the query's. */
const SHARE = { synonym: 0.5, respelt: 0.7 };
const MAX_RESPELT = 30;

export interface WeighedQuery {
  /** How many memories are in reach. */
  total: number;
  /** The terms that some of them hold, the rarest first. */
  terms: Map<string, { holders: number; weight: number; standsFor: string }>;
  /** Neighbouring terms, with a space between. */
  pairs: Set<string>;
}

/** Gives each of a query's terms BM25's weight for its rarity among the memories in reach. */
export async function weighQuery(db: Queryable, reach: Reach, query: string): Promise<WeighedQuery> {
  const typed = termsOf(query);
  const neighbours = typed.slice(1).map((term, i) => [typed[i], term]);
  const meant = new Map<string, { share: number; standsFor: string }>();
  const mean = (term: string, share: number, standsFor = term): void =>
    void meant.set(term, { share, standsFor });
  for (const term of typed) for (const synonym of synonymsOf(term)) mean(synonym, SHARE.synonym, term);
  // "Print Works" may be `printworks`.
  for (const joined of neighbours.map((pair) => pair.join("")).filter(isWord)) mean(joined, 1);
  for (const term of typed) mean(term, 1);

  const counts = await countHolders(db, reach, sql`term = any(${sql.param([ANY_TERM, ...meant.keys()])})`);
  const total = counts.get(ANY_TERM) ?? 0;
  const unknown = [...new Set(typed)]
    .filter((term) => isWord(term) && !counts.has(term))
    .slice(0, MAX_RESPELT);
  const alike = unknown.length > 0 ? await countHolders(db, reach, beginningAs(reach, unknown)) : [];
  for (const [term, holders] of alike) {
    const word = unknown.find((word) => resembles(word, term));
    if (!word || meant.has(term)) continue;
    mean(term, SHARE.respelt, word);
    counts.set(term, holders);
  }

  const weighed = [...meant].flatMap(([term, { share, standsFor }]) => {
    const holders = counts.get(term);
    if (holders === undefined) return [];
    const weight = share * Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
    return [[term, { holders, weight, standsFor }] as const];
  });
  return {
    total,
    terms: new Map(weighed.sort(([, a], [, b]) => a.holders - b.holders)),
    pairs: new Set(neighbours.map((pair) => pair.join(" "))),
  };
}

function isWord(term: string): boolean {
  return /^[a-z]{5,}$/.test(term);
}

/** Slips seldom come in a word's first three letters, so only the terms that begin with those are read. */
function beginningAs(reach: Reach, words: string[]): SQL {
  return sql`term = any(array(
    select near.term from unnest(${sql.param(words)}::text[]) as word, lateral (
      select term from ${termCounts}
      where ${countedIn(reach)} and term >= left(word, 3) collate "C" and term < left(word, 3) || '{' collate "C"
        and (abs(length(term) - length(word)) <= 1 or starts_with(word, term))
      order by term limit 200) as near))`;
}

function countedIn({ workspace, scope, agent }: Reach): SQL | undefined {
  return and(
    eq(termCounts.workspace, workspace),
    scope === undefined ? undefined : eq(termCounts.scope, scope),
    agent === undefined ? undefined : inArray(termCounts.agent, [agent, EVERY_AGENT]),
  );
}

async function countHolders(db: Queryable, reach: Reach, which: SQL): Promise<Map<string, number>> {
  const rows = await db.execute<{ term: string; holders: number }>(
    sql`select term, sum(count)::int as holders from ${termCounts} where ${countedIn(reach)} and ${which} group by term`,
  );
  return new Map(rows.map(({ term, holders }) => [term, holders]));
}
