import { and, asc, desc, eq, gt, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { findSeqs } from "@/lib/audit/summaries/find-seqs";
import { CLOSED, postingsFor } from "@/lib/audit/summaries/postings";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { members, reviews } from "@/lib/db/schema";
import { parseInput, wholeNumber } from "@/lib/input";
import { readHead } from "@/lib/ledger/read";
import { CALL_FACETS, matching, type QueueFilters, queueFilters } from "./list-filters";
import { type ReviewSummary, SUMMARY } from "./summary";

export type { QueueFilters };

const PAGE = 60;

const pageQuery = queueFilters.extend({ cursor: wholeNumber.optional() });

export interface QueuePage {
  items: ReviewSummary[];
  next: number | null;
}

/** Waiting calls come oldest first, and decided ones latest first, unless `order` says otherwise. */
export async function listQueue(
  { db, actor: { workspace, role } }: Context,
  input: QueueFilters & { cursor?: number },
): Promise<QueuePage> {
  requirePermission(role, "readAll");
  const query = parseInput(pageQuery, input);
  const { view, order, cursor } = query;
  const key = view === "pending" ? "seq" : "closedSeq";
  const newestFirst = order ? order === "newest" : view === "history";
  const onward = cursor === undefined ? undefined : (newestFirst ? lt : gt)(reviews.seq, cursor);
  const where =
    view === "pending"
      ? and(matching(workspace, query), onward)
      : await nextClosed(db, workspace, query, newestFirst);

  const rows = await db
    .select(SUMMARY)
    .from(reviews)
    .where(where)
    .orderBy((newestFirst ? desc : asc)(reviews[key]))
    .limit(PAGE + 1);
  const items = rows.slice(0, PAGE);
  return { items, next: rows.length > PAGE ? (items.at(-1)?.[key] ?? null) : null };
}

/** History only grows, so its next page is looked for where the chain's summaries point. */
async function nextClosed(
  db: Queryable,
  workspace: string,
  query: z.output<typeof pageQuery>,
  newestFirst: boolean,
): Promise<SQL | undefined> {
  const { cursor, q } = query;
  const { end } = await readHead(db, workspace);
  const batches = findSeqs(db, workspace, {
    seq: reviews.closedSeq,
    where: matching(workspace, query),
    clues: { postings: postingsFor(CALL_FACETS, query, CLOSED), words: q },
    range: newestFirst
      ? { from: 0, to: Math.min(cursor ?? end, end) }
      : { from: (cursor ?? -1) + 1, to: end },
    limit: PAGE + 1,
    newestFirst,
  });
  const found: number[] = [];
  for await (const { seqs } of batches) if (found.push(...seqs) > PAGE) break;
  return and(eq(reviews.workspace, workspace), inArray(reviews.closedSeq, found));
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
