// Decisions, counted so that the counts of blocks add up to those of a chain.
import { and, asc, between, eq, inArray, isNotNull, sql } from "drizzle-orm";
import { type EntryFilter, facetCondition } from "@/lib/audit/entry-filter";
import {
  BLOCK,
  type Range,
  rangeOfBlock,
  readSummarised,
  type Summary,
  summariesOf,
  within,
} from "@/lib/audit/summaries/blocks";
import type { Decider, Decision } from "@/lib/chap/decision";
import type { Queryable } from "@/lib/db/client";
import { facets, summaries } from "@/lib/db/schema";

const COUNTS = "counts";

export type Topic = "day" | "agent" | "tool" | "intent" | "path" | "tag";
type Scope = Pick<EntryFilter, "agent" | "tool">;
type Decided = Record<"day" | "agent" | "tool", string> & {
  decider: Decider;
  decision: Decision;
  waitedMs: number;
  intent: string | null;
  paths: string[] | null;
  tags: string[] | null;
};

interface StoredCounts {
  /** The first and the last on which anything here was decided. */
  days: [string, string];
  counts: [heading: string, count: number][];
  waits: number[];
}

export class Counts {
  readonly #byHeading = new Map<string, number>();
  /** How long each decision by a person took, in milliseconds. */
  readonly waits: number[] = [];

  add({ counts, waits }: Omit<StoredCounts, "days">): void {
    for (const [heading, count] of counts)
      this.#byHeading.set(heading, (this.#byHeading.get(heading) ?? 0) + count);
    for (const wait of waits) this.waits.push(wait);
  }

  /** How often one kind of decider made each decision, under each name of a topic. */
  about(decider: Decider, topic: Topic): { name: string; decision: Decision; count: number }[] {
    return [...this.#byHeading].flatMap(([heading, count]) => {
      const [by, about, decision, name = ""] = heading.split("\0");
      return by === decider && about === topic ? { name, decision: decision as Decision, count } : [];
    });
  }

  toJSON(): Omit<StoredCounts, "days"> {
    return { counts: [...this.#byHeading], waits: this.waits };
  }
}

/** Adds up the stored counts that the filter covers whole, and counts the decisions in the other blocks. */
export async function countDecisions(
  db: Queryable,
  workspace: string,
  filter: Scope & Pick<EntryFilter, "since" | "until">,
  { to }: Range,
): Promise<Counts> {
  const { since = "0000-01-01", until = "9999-12-31" } = filter;
  const finished = Math.floor(Math.min(await readSummarised(db, workspace), to) / BLOCK);
  const summarised = summariesOf(workspace, { from: 0, to: finished * BLOCK });
  const onThoseDays = db
    .select({ block: summaries.block })
    .from(summaries)
    .where(and(summarised, eq(summaries.kind, "day"), between(summaries.key, since, until)));
  const stored = await db
    .select({ block: summaries.block, json: sql<string>`convert_from(${summaries.data}, 'UTF8')` })
    .from(summaries)
    .where(
      and(
        summarised,
        inArray(summaries.block, onThoseDays),
        eq(summaries.kind, COUNTS),
        eq(summaries.key, keyOf(filter)),
      ),
    );

  const sum = new Counts();
  const unread = Array.from({ length: Math.ceil(to / BLOCK) - finished }, (_, index) => finished + index);
  for (const { block, json } of stored) {
    const part: StoredCounts = JSON.parse(json);
    const [first, last] = part.days;
    if (since <= first && last <= until) sum.add(part);
    else if (since <= last && first <= until) unread.push(block);
  }
  for (const range of unread.map(rangeOfBlock)) {
    const decisions = await readDecisions(db, workspace, { ...range, to: Math.min(range.to, to) }, filter);
    for (const decided of decisions) sum.add(countsOf(decided));
  }
  return sum;
}

/** One for the whole block, and one for each agent, each tool and each pair of the two. */
export async function makeCounts(db: Queryable, workspace: string, block: number): Promise<Summary[]> {
  const scopes = new Map<string, { sum: Counts; days: Set<string> }>();
  for (const decided of await readDecisions(db, workspace, rangeOfBlock(block), {})) {
    const [{ agent, tool, day }, part] = [decided, countsOf(decided)];
    for (const key of [{}, { agent }, { tool }, { agent, tool }].map(keyOf)) {
      const scope = scopes.get(key) ?? { sum: new Counts(), days: new Set() };
      scopes.set(key, scope);
      scope.sum.add(part);
      scope.days.add(day);
    }
  }
  return [...scopes].map(([key, { sum, days }]) => {
    const inOrder = [...days].sort();
    const part = { days: [inOrder[0], inOrder.at(-1)], ...sum.toJSON() };
    return { kind: COUNTS, key, data: Buffer.from(JSON.stringify(part)) };
  });
}

function keyOf({ agent = "", tool = "" }: Scope): string {
  return `${agent.length} ${agent}${tool}`;
}

function countsOf({ decider, decision, waitedMs, day, agent, tool, intent, paths, tags }: Decided) {
  const counts: StoredCounts["counts"] = [];
  const count = (topic: Topic, name: string): void =>
    void counts.push([`${decider}\0${topic}\0${decision}\0${name}`, 1]);
  count("day", day);
  count("agent", agent);
  count("tool", tool);
  if (intent) count("intent", intent);
  for (const path of paths ?? []) count("path", path);
  for (const tag of tags ?? []) count("tag", tag);
  return { counts, waits: decider === "person" ? [waitedMs] : [] };
}

function readDecisions(
  db: Queryable,
  workspace: string,
  range: Range,
  filter: EntryFilter,
): Promise<Decided[]> {
  const { seq, day, agent, tool, decider, decision, waitedMs, intent, paths, tags } = facets;
  return db
    .select({ day, agent, tool, decider, decision, waitedMs, intent, paths, tags })
    .from(facets)
    .where(
      and(eq(facets.workspace, workspace), within(seq, range), isNotNull(decider), facetCondition(filter)),
    )
    .orderBy(asc(seq)) as Promise<Decided[]>;
}
