import { requirePermission } from "@/lib/access/permissions";
import { type EntryFilterInput, entryFilter, rangeOf } from "@/lib/audit/entry-filter";
import { startOfWait, WAIT_NAMES, type Wait } from "@/lib/audit/waits";
import { DECISIONS, type Decider, INTENTS, type Intent } from "@/lib/chap/decision";
import type { Context } from "@/lib/context";
import { parseInput } from "@/lib/input";
import { type Counts, countDecisions, type Topic } from "./counts";
import { emptyTally, type Tally, totalOf } from "./tally";

const TOP = 10;

export const insightsFilter = entryFilter
  .pick({ since: true, until: true, agent: true, tool: true })
  .strict();
export type InsightsFilter = Pick<EntryFilterInput, keyof typeof insightsFilter.shape>;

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
  const counts = await countDecisions(db, actor.workspace, filter, range);

  const waits = new Float64Array(counts.waits).sort();
  const percentile = (share: number): number | null => waits[Math.ceil(waits.length * share) - 1] ?? null;
  const quicker = WAIT_NAMES.map(startOfWait).map((start) => countBelow(waits, start));
  const counted = (topic: Topic): Counted[] =>
    busiest(byName(counts, "person", topic)).map((each) => ({ name: each.name, count: totalOf(each) }));
  const intents = counted("intent");

  return {
    before: range.to,
    person: breakDown(counts, "person"),
    rule: breakDown(counts, "rule"),
    relay: breakDown(counts, "relay"),
    median_wait_ms: percentile(0.5),
    p90_wait_ms: percentile(0.9),
    waits: WAIT_NAMES.map((name, i) => ({
      name,
      count: (quicker[i + 1] ?? waits.length) - (quicker[i] ?? 0),
    })),
    intents: INTENTS.map((name) => ({ name, count: intents.find((each) => each.name === name)?.count ?? 0 })),
    paths: counted("path"),
    tags: counted("tag"),
  };
}

function countBelow(sorted: Float64Array, limit: number): number {
  let count = 0;
  while (count < sorted.length && (sorted[count] as number) < limit) count++;
  return count;
}

function breakDown(counts: Counts, decider: Decider): Breakdown {
  const days = byName(counts, decider, "day");
  const total = emptyTally();
  for (const day of days) for (const decision of DECISIONS) total[decision] += day[decision];
  return {
    total,
    days,
    agents: busiest(byName(counts, decider, "agent")),
    tools: busiest(byName(counts, decider, "tool")),
  };
}

/** In the order of their names. */
function byName(counts: Counts, decider: Decider, topic: Topic): NamedTally[] {
  const named = new Map<string, NamedTally>();
  for (const { name, decision, count } of counts.about(decider, topic)) {
    const tally = named.get(name) ?? { name, ...emptyTally() };
    named.set(name, tally);
    tally[decision] += count;
  }
  return [...named.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function busiest(named: NamedTally[]): NamedTally[] {
  return named.toSorted((a, b) => totalOf(b) - totalOf(a)).slice(0, TOP);
}
