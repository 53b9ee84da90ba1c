import { and, arrayContains, eq, gte, lte, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { z } from "zod";
import { DECIDERS, DECISIONS, INTENTS, RUN_ENDINGS } from "@/lib/chap/decision";
import type { Queryable } from "@/lib/db/client";
import { facets } from "@/lib/db/schema";
import { label, wholeNumber } from "@/lib/input";
import { readHead } from "@/lib/ledger/read";
import type { Range } from "./summaries/blocks";
import type { Clues } from "./summaries/narrow";
import { given, postingsFor } from "./summaries/postings";
import { startOfWait, WAIT_NAMES } from "./waits";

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

/** The name of the band of `WAITS` that a decision falls in. */
const waitBand = sql.raw(
  `(array['${WAIT_NAMES.join("','")}'])[width_bucket(waited_ms, array[${WAIT_NAMES.map(startOfWait)}]::bigint[])]`,
);

const { person, agent, tool, method, decision, decider: by, intent, ran, tags, paths } = facets;
const VALUES = { person, agent, tool, method, decision, by, intent, ran, wait: waitBand };
const LISTS = { tag: tags, path: paths };

/** What entries are posted under, by the names of the filters. */
export const ENTRY_FACETS: Record<string, SQLWrapper> = {
  ...VALUES,
  day: facets.day,
  tag: sql`unnest(${tags})`,
  path: sql`unnest(${paths})`,
};

/** What the filter asks of an entry's facets, if anything. */
export function facetCondition(filter: EntryFilter): SQL | undefined {
  const { since, until } = filter;
  return and(
    since ? gte(facets.day, since) : undefined,
    until ? lte(facets.day, until) : undefined,
    ...given(VALUES, filter).map(({ facet, value }) => eq(facet, value)),
    ...given(LISTS, filter).map(({ facet, value }) => arrayContains(facet, [value])),
  );
}

/** The same, as it is asked of the summaries. */
export function cluesIn(filter: EntryFilter): Clues {
  const { since, until, q } = filter;
  const days = since || until ? [{ kind: "day", least: since, most: until }] : [];
  return { postings: [...days, ...postingsFor({ ...VALUES, ...LISTS }, filter)], words: q };
}

/** The stretch of the chain, as it is now, that a filter looks at. */
export async function rangeOf(db: Queryable, workspace: string, { before }: EntryFilter): Promise<Range> {
  const { end } = await readHead(db, workspace);
  return { from: 0, to: Math.min(end, before ?? end) };
}
