import { and, desc, eq, lt, ne, type SQL } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { requests, reviews } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { memberOf } from "@/lib/json/value";
import type { ReviewRow } from "@/lib/ledger/projection";
import type { Fact } from "./facts";
import { findReview } from "./get-review";
import { closedHere, normsFor, type Twins, twinsOf } from "./precedents";
import { type ReviewSummary, SUMMARY } from "./summary";

/** All that a reviewer is shown. What may hold exact numbers is JSON text, to get to the browser intact. */
export interface ReviewDetail extends ReviewRow {
  description: string | null;
  schemaJson: string | null;
  explanationJson: string | null;
  runId: string | null;
  scope: string | null;
  facts: Fact[];
  twins: Twins;
  /** The agent's earlier calls in this run, oldest first. */
  sameRun: ReviewSummary[];
  /** The latest decisions on this tool. */
  earlier: ReviewSummary[];
}

export async function getReviewDetail(ctx: Context, input: { id: string }): Promise<ReviewDetail> {
  const { db, actor } = ctx;
  requirePermission(actor.role, "readAll");
  const review = await findReview(ctx, parseInput(z.object({ id: z.string() }), input).id);
  const here = eq(reviews.workspace, actor.workspace);

  const [[request], judge, [twins = {}], earlier] = await Promise.all([
    db.select().from(requests).where(eq(requests.id, review.requestId)),
    // Once a call is decided it is part of the history that it would be measured against.
    review.status === "pending" ? normsFor(ctx, review.tool) : undefined,
    twinsOf(ctx, [review.id]),
    db
      .select(SUMMARY)
      .from(reviews)
      .where(and(closedHere(actor.workspace, review.tool), ne(reviews.id, review.id)))
      .orderBy(desc(reviews.closedSeq))
      .limit(5),
  ]);

  const sameRun: SQL = request?.runId ? eq(requests.runId, request.runId) : eq(requests.id, review.requestId);
  const inRun = await db
    .select(SUMMARY)
    .from(reviews)
    .innerJoin(requests, eq(requests.id, reviews.requestId))
    .where(and(here, sameRun, eq(reviews.agent, review.agent), lt(reviews.seq, review.seq)))
    .orderBy(desc(reviews.seq))
    .limit(8);

  const tool = memberOf(request?.tools ?? {}, review.tool);
  return {
    ...review,
    description: tool?.description ?? null,
    schemaJson: tool?.schemaJson ?? null,
    explanationJson: memberOf(request?.explanations ?? {}, review.artefact.tool_call_id) ?? null,
    runId: request?.runId ?? null,
    scope: request?.scope ?? null,
    facts: judge?.(callOf(review.artefact).args) ?? [],
    twins,
    sameRun: inRun.reverse(),
    earlier,
  };
}
