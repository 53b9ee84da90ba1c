import { and, asc, desc, eq, gt, isNotNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { RISKS } from "@/lib/chap/quorum";
import { STATUSES } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { members, reviews } from "@/lib/db/schema";
import { holdsWords } from "@/lib/db/words";
import { label, parseInput, wholeNumber } from "@/lib/input";
import { type ReviewSummary, SUMMARY } from "./summary";

const PAGE = 60;
/** Without the keys that every artefact has, or a search for "id" would find them all. */
const SEARCHED = sql`replace(replace(replace(${reviews.artefact}, '"tool":', ''), '"args":', ''), '"tool_call_id":', '')`;

/** The same names as in the page's address. */
export const queueFilters = z.object({
  view: z.enum(["pending", "history"]).default("pending"),
  q: z.string().trim().max(500).optional(),
  tool: label(256).optional(),
  agent: label(300).optional(),
  risk: z.enum(RISKS).optional(),
  status: z.enum(STATUSES).optional(),
  /** Older than this many minutes. */
  age: wholeNumber.max(10_000_000).optional(),
  order: z.enum(["oldest", "newest"]).optional(),
});

export type QueueFilters = { [Name in keyof z.input<typeof queueFilters>]?: string };

export interface QueuePage {
  items: ReviewSummary[];
  next: number | null;
}

/** Waiting calls come oldest first, and decided ones latest first, unless `order` says otherwise. */
export async function listQueue(
  { db, actor }: Context,
  input: QueueFilters & { cursor?: number },
): Promise<QueuePage> {
  requirePermission(actor.role, "readAll");
  const { cursor, ...filters } = parseInput(queueFilters.extend({ cursor: wholeNumber.optional() }), input);
  const key = filters.view === "pending" ? "seq" : "closedSeq";
  const newestFirst = filters.order ? filters.order === "newest" : filters.view === "history";
  const onward = cursor === undefined ? undefined : (newestFirst ? lt : gt)(reviews[key], cursor);

  const rows = await db
    .select(SUMMARY)
    .from(reviews)
    .where(and(matching(actor.workspace, filters), onward))
    .orderBy((newestFirst ? desc : asc)(reviews[key]))
    .limit(PAGE + 1);
  const items = rows.slice(0, PAGE);
  return { items, next: rows.length > PAGE ? (items.at(-1)?.[key] ?? null) : null };
}

export function matching(workspace: string, filters: z.output<typeof queueFilters>): SQL | undefined {
  const { view, q, tool, agent, risk, status, age } = filters;
  return and(
    eq(reviews.workspace, workspace),
    view === "pending" ? eq(reviews.status, "pending") : isNotNull(reviews.closedSeq),
    tool === undefined ? undefined : eq(reviews.tool, tool),
    agent === undefined ? undefined : eq(reviews.agent, agent),
    risk && eq(reviews.risk, risk),
    status && eq(reviews.status, status),
    age ? lt(reviews.createdAt, new Date(Date.now() - age * 60_000).toISOString()) : undefined,
    holdsWords(SEARCHED, q),
  );
}

/** What the filters offer: every agent, and the tools that are waiting or were lately called. */
export async function listFilterChoices({
  db,
  actor,
}: Context): Promise<{ tools: string[]; agents: string[] }> {
  requirePermission(actor.role, "readAll");
  const here = eq(reviews.workspace, actor.workspace);
  const lately = db
    .select({ tool: reviews.tool })
    .from(reviews)
    .where(here)
    .orderBy(desc(reviews.seq))
    .limit(2000);
  const [tools, agents] = await Promise.all([
    db
      .select({ tool: reviews.tool })
      .from(reviews)
      .where(and(here, eq(reviews.status, "pending")))
      .union(lately)
      .orderBy(sql`tool`)
      .limit(500),
    db
      .select({ agent: members.participant })
      .from(members)
      .where(and(eq(members.workspace, actor.workspace), eq(members.role, "agent")))
      .orderBy(asc(members.participant)),
  ]);
  return { tools: tools.map((row) => row.tool), agents: agents.map((row) => row.agent) };
}
