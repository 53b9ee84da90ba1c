import { and, count, desc, isNotNull, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import { type EntryFilterInput, entryFilter, matching, rangeOf, waitBand } from "@/lib/audit/entry-filter";
import { WAIT_NAMES, type Wait } from "@/lib/audit/waits";
import { DECISIONS, type Decider, type Decision, INTENTS, type Intent } from "@/lib/chap/decision";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { facets } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";

const TOP = 10;

export const insightsFilter = entryFilter
  .pick({ since: true, until: true, agent: true, tool: true })
  .strict();
export type InsightsFilter = Pick<EntryFilterInput, keyof typeof insightsFilter.shape>;

export type Tally = Record<Decision, number>;
export type NamedTally = Tally & { name: string };

export interface Counted<Name = string> {
  name: Name;
  count: number;
}

export interface Breakdown {
  total: Tally;
  /** Oldest first, and only those with a decision. */
  days: NamedTally[];
  /** The busiest first. */
  agents: NamedTally[];
  tools: NamedTally[];
}

/** The figures beside the breakdowns are of people's decisions. */
export interface Insights extends Record<Decider, Breakdown> {
  /** Every figure counts the entries below this seq, so they agree however the chain grows meanwhile. */
  before: number;
  median_wait_ms: number | null;
  p90_wait_ms: number | null;
  waits: Counted<Wait>[];
  intents: Counted<Intent>[];
  paths: Counted[];
  tags: Counted[];
}

/** Counts decisions by the explorer's own filters, so that each figure is the length of a list there. */
export async function getInsights({ db, actor }: Context, input: InsightsFilter): Promise<Insights> {
  requirePermission(actor.role, "readAll");
  const filter = parseInput(insightsFilter, input);
  const range = await rangeOf(db, actor.workspace, filter);
  const madeBy = (by: Decider) => matching(actor.workspace, { ...filter, by }, range);
  const people = madeBy("person");

  // One after another, so that on the embedded database agents are served in between.
  const person = await breakDown(db, people);
  const rule = await breakDown(db, madeBy("rule"));
  const relay = await breakDown(db, madeBy("relay"));
  const percentile = (share: number) =>
    sql`percentile_disc(${share}::float) within group (order by ${facets.waitedMs})`.mapWith(Number);
  const [wait] = await db
    .select({ median: percentile(0.5), p90: percentile(0.9) })
    .from(facets)
    .where(people);
  const top = (column: SQLWrapper, value: SQLWrapper = column) =>
    commonest(db, value, and(people, isNotNull(column)));
  const bands = await top(facets.waitedMs, sql`${waitBand}::text`);
  const intents = await top(facets.intent);

  return {
    before: range.to,
    person,
    rule,
    relay,
    median_wait_ms: wait?.median ?? null,
    p90_wait_ms: wait?.p90 ?? null,
    waits: WAIT_NAMES.map((name, i) => ({ name, count: countIn(bands, `${i + 1}`) })),
    intents: INTENTS.map((name) => ({ name, count: countIn(intents, name) })),
    paths: await top(facets.paths, sql`unnest(${facets.paths})`),
    tags: await top(facets.tags, sql`unnest(${facets.tags})`),
  };
}

function commonest(db: Queryable, value: SQLWrapper, where: SQL | undefined): Promise<Counted[]> {
  return db
    .select({ name: sql<string>`${value}`, count: count() })
    .from(facets)
    .where(where)
    .groupBy(sql`1`)
    .orderBy(desc(count()), sql`1`)
    .limit(TOP);
}

function countIn(counts: Counted[], name: string): number {
  return counts.find((each) => each.name === name)?.count ?? 0;
}

async function breakDown(db: Queryable, where: SQL | undefined): Promise<Breakdown> {
  const { day, agent, tool, decision } = facets;
  const tally = Object.fromEntries(
    DECISIONS.map((each) => [each, sql`count(*) filter (where ${decision} = ${each})`.mapWith(Number)]),
  ) as Record<Decision, SQL<number>>;
  const rows = await db
    .select({ day, agent, tool, ...tally })
    .from(facets)
    .where(where)
    .groupBy(sql`grouping sets ((${day}), (${agent}), (${tool}), ())`)
    .orderBy(day, desc(count()), agent, tool);

  const breakdown: Breakdown = {
    total: { approve: 0, edit: 0, answer: 0, deny: 0 },
    days: [],
    agents: [],
    tools: [],
  };
  for (const { day, agent, tool, ...counts } of rows) {
    if (day) breakdown.days.push({ name: day, ...counts });
    else if (agent) breakdown.agents.push({ name: agent, ...counts });
    else if (tool) breakdown.tools.push({ name: tool, ...counts });
    else breakdown.total = counts;
  }
  return { ...breakdown, agents: breakdown.agents.slice(0, TOP), tools: breakdown.tools.slice(0, TOP) };
}
