import { and, desc, eq, inArray, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { callOf, type Step } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { withoutVersion } from "@/lib/db/memories";
import { captures, memories, requests, reviews } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import type { ReviewRow } from "@/lib/ledger/projection";
import { findReview } from "@/lib/reviews/get-review";
import { type ReviewSummary, SUMMARY } from "@/lib/reviews/summary";
import { describeArguments } from "@/lib/text/describe-call";
import { IN_USE, rankMemories } from "./rank";
import { type RunEvent, readEvent } from "./run-event";

const MAX_SIMILAR = 3;
const MAX_EVENTS = 12;
/** Replicas' clocks may differ by this much. */
const CLOCK_SLACK_MS = 1000;
/** The event's name comes first in what the clients capture. */
const IS_PROMPT = sql`left(${captures.content}, 40) like '%user_prompt%'`;

export interface Background {
  /** Corrections of this tool, the most alike first. */
  similar: { review: ReviewSummary; step: Step }[];
  /** What the agent captured up to this call, oldest first. */
  run: (RunEvent & { position: number })[];
}

/** What memory has to tell the reviewer of a call. */
export async function getBackground(ctx: Context, input: { id: string }): Promise<Background> {
  requirePermission(ctx.actor.role, "readAll");
  const review = await findReview(ctx, parseInput(z.object({ id: z.string() }), input).id);
  const [similar, run] = await Promise.all([findSimilar(ctx, review), readRun(ctx, review)]);
  return { similar, run };
}

async function findSimilar({ db }: Context, review: ReviewRow): Promise<Background["similar"]> {
  const { workspace, id, tool } = review;
  const hits = await rankMemories(db, {
    workspace,
    query: `${tool} ${describeArguments(callOf(review.proposed ?? review.artefact).args)}`,
    limit: 4 * MAX_SIMILAR,
    where: and(IN_USE, eq(memories.tool, tool), ne(memories.reviewId, id)),
  });
  const ids = hits.flatMap(({ memory }) => memory.reviewId ?? []);
  const found = await db.select(SUMMARY).from(reviews).where(inArray(reviews.id, ids));

  // One for each rationale, since the same words three times are no choice.
  const similar = new Map<string | undefined, Background["similar"][number]>();
  for (const { memory } of hits) {
    const earlier = found.find(({ id }) => id === memory.reviewId);
    const step = earlier?.steps.find(({ seq }) => seq === memory.seq);
    if (earlier && step && !similar.has(step.rationale))
      similar.set(step.rationale, { review: earlier, step });
  }
  return [...similar.values()].slice(0, MAX_SIMILAR);
}

/** The latest events, and the prompt that they follow from. A resumed run has a new id, but the same conversation. */
async function readRun({ db }: Context, review: ReviewRow): Promise<Background["run"]> {
  const [request] = await db
    .select({ runId: requests.runId, conversationId: requests.conversationId })
    .from(requests)
    .where(eq(requests.id, review.requestId));
  const ofRun = or(
    request?.runId ? eq(captures.runId, request.runId) : undefined,
    request?.conversationId ? eq(captures.conversationId, request.conversationId) : undefined,
  );
  if (!ofRun) return [];

  const latest = (limit: number, condition?: SQL) =>
    db
      .select({ position: captures.position, content: captures.content })
      .from(captures)
      .where(
        and(
          eq(captures.workspace, review.workspace),
          eq(captures.agent, withoutVersion(review.agent)),
          lte(captures.at, new Date(Date.parse(review.createdAt) + CLOCK_SLACK_MS).toISOString()),
          ofRun,
          condition,
        ),
      )
      .orderBy(desc(captures.position))
      .limit(limit);
  const [events, prompt] = await Promise.all([latest(MAX_EVENTS), latest(1, IS_PROMPT)]);
  const shown = new Map([...prompt, ...events].map(({ position, content }) => [position, content]));
  return [...shown]
    .sort(([a], [b]) => a - b)
    .map(([position, content]) => ({ position, ...readEvent(content) }));
}
