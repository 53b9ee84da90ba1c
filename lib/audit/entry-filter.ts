import { and, arrayContains, eq, gte, lt, lte, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { DECIDERS, DECISIONS, INTENTS, RUN_ENDINGS } from "@/lib/chap/decision";
import type { Queryable } from "@/lib/db/client";
import { facets } from "@/lib/db/schema";
import { label, wholeNumber } from "@/lib/input";
import { readHead } from "@/lib/ledger/read";
import { WAIT_NAMES, WAITS } from "./waits";

const day = z.iso
  .date("Expected a date such as 2027-01-31.")
  .refine((text) => !text.startsWith("0000"), "There is no year 0.");

/** The same names as in the page's address. An entry must match all that are given. */
export const entryFilter = z
  .object({
    /** Days in UTC, both included, so that a link means the same to everyone. */
    since: day,
    until: day,
    /** Only entries below this seq, so that a link goes on showing what was counted. */
    before: wholeNumber,
    person: label(400),
    agent: label(300),
    tool: label(256),
    method: label(100),
    decision: z.enum(DECISIONS),
    by: z.enum(DECIDERS),
    intent: z.enum(INTENTS),
    ran: z.enum(RUN_ENDINGS),
    tag: label(200).toLowerCase(),
    path: label(200),
    wait: z.enum(WAIT_NAMES),
    q: z.string().trim().max(500),
  })
  .partial();

export type EntryFilter = z.output<typeof entryFilter>;
export type EntryFilterInput = { [Name in keyof EntryFilter]?: string };

export function isFiltered(filter: EntryFilter): boolean {
  return Object.values(filter).some((value) => value !== undefined && value !== "");
}

/** Of seqs. `to` is exclusive. */
export interface Range {
  from: number;
  to: number;
}

/** The band of `WAITS` that a decision falls in, counted from 1. */
export const waitBand = sql<number>`width_bucket(${facets.waitedMs}, ${sql.raw(
  `array[${WAIT_NAMES.map((name) => WAITS[name].fromSeconds * 1000)}]::bigint[]`,
)})`;

/** The facets in `range` that match all of the filter but its text. */
export function matching(workspace: string, filter: EntryFilter, range: Range): SQL | undefined {
  const { since, until, person, agent, tool, method, decision, by, intent, ran, tag, path, wait } = filter;
  const conditions = [
    eq(facets.workspace, workspace),
    gte(facets.seq, range.from),
    lt(facets.seq, range.to),
    since && gte(facets.day, since),
    until && lte(facets.day, until),
    person && eq(facets.person, person),
    agent && eq(facets.agent, agent),
    tool && eq(facets.tool, tool),
    method && eq(facets.method, method),
    decision && eq(facets.decision, decision),
    by && eq(facets.decider, by),
    intent && eq(facets.intent, intent),
    ran && eq(facets.ran, ran),
    tag && arrayContains(facets.tags, [tag]),
    path && arrayContains(facets.paths, [path]),
    wait && eq(waitBand, WAIT_NAMES.indexOf(wait) + 1),
  ];
  return and(...conditions.map((condition) => condition || undefined));
}

/** The stretch of the chain, as it is now, outside which nothing matches. */
export async function rangeOf(db: Queryable, workspace: string, filter: EntryFilter): Promise<Range> {
  const { since = null, until = null, before = Number.POSITIVE_INFINITY } = filter;
  const end = Math.min((await readHead(db, workspace)).end, before);
  if (!since && !until) return { from: 0, to: end };

  // Clocks can step back, so no one entry marks where a date begins. Each day's ends are a look-up, though.
  const here = sql`from facets where workspace = ${workspace}`;
  const [ends] = await db.execute<{ first: string | null; last: string | null }>(sql`
    select min((select min(seq) ${here} and day = each::date)) as first,
           max((select max(seq) ${here} and day = each::date)) as last
    from generate_series(
      greatest(${since}::date, (select min(day) ${here}))::timestamp,
      least(${until}::date, (select max(day) ${here}))::timestamp,
      '1 day'
    ) as each`);
  return { from: Number(ends?.first ?? 0), to: Math.min(Number(ends?.last ?? -1) + 1, end) };
}
