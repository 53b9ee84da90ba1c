import { and, asc, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Artefact } from "@/lib/chap/envelope";
import { isEligible } from "@/lib/chap/quorum";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
import { label, list, parseInput } from "@/lib/input";
import type { JsonObject } from "@/lib/json/value";
import { isProblem } from "@/lib/problem";
import { findDisguises } from "@/lib/text/disguises";
import { decideReview } from "./decide-review";
import type { Fact } from "./facts";
import { matching, type QueueFilters, queueFilters } from "./list-filters";
import { normsFor, type Twins, twinsOf } from "./precedents";
import { type ReviewSummary, SUMMARY } from "./summary";

const MAX_CALLS = 100;
/** A longer call cannot be read in a row of a table. */
const MAX_BYTES = 1500;

export interface BulkOffer {
  calls: { id: string; digest: string; agent: string; artefact: Artefact }[];
  /** Calls that deserve a look of their own, and why. */
  leftOut: { id: string; preview: ReviewSummary["preview"]; reason: string }[];
}

/** The oldest waiting calls of one tool, parted into those that can be decided together and the rest. */
export async function offerBulk(ctx: Context, input: QueueFilters): Promise<BulkOffer> {
  const { db, actor } = ctx;
  requirePermission(actor.role, "decide");
  const filters = parseInput(queueFilters.extend({ tool: label(256) }), { ...input, view: "pending" });
  const ifShort = sql`case when octet_length(${reviews.artefact}) <= ${MAX_BYTES} then ${reviews.artefact} end`;
  const artefact: SQL<Artefact | null> = ifShort.mapWith(reviews.artefact);

  const [rows, judge] = await Promise.all([
    db
      .select({ ...SUMMARY, digest: reviews.digest, artefact })
      .from(reviews)
      .where(and(matching(actor.workspace, filters)))
      .orderBy(asc(reviews.seq))
      .limit(MAX_CALLS),
    normsFor(ctx, filters.tool),
  ]);
  const twins = await twinsOf(
    ctx,
    rows.map(({ id }) => id),
  );

  const offer: BulkOffer = { calls: [], leftOut: [] };
  rows.forEach(({ artefact, ...row }, i) => {
    const { id, digest, agent, preview } = row;
    const reason = artefact && flagOf(row, artefact, { person: actor.participant, judge, twins: twins[i] });
    if (artefact && !reason) offer.calls.push({ id, digest, agent, artefact });
    else offer.leftOut.push({ id, preview, reason: reason ?? "Too long for a table" });
  });
  return offer;
}

function flagOf(
  review: ReviewSummary,
  artefact: Artefact,
  { person, judge, twins }: { person: string; judge: (args: JsonObject) => Fact[]; twins?: Twins },
): string | undefined {
  const call = callOf(artefact);
  const [fact] = judge(call.args);
  const flags: [applies: unknown, reason: string][] = [
    [!isEligible(review.requirements, person), "For other reviewers"],
    [review.approvers.includes(person), "You have approved it"],
    [review.wants === "result", "Wants a result"],
    [findDisguises(call).length > 0, "Hidden characters, mixed scripts or padding"],
    [twins?.denied, "Denied before"],
    [twins?.repeated, "Repeats a recent call"],
    [fact, fact?.kind === "new-value" ? "Holds a new value" : "Holds an unusually large number"],
    [review.requirements.some((requirement) => requirement.uncertain), "A rule could not be evaluated"],
    [review.risk === "high", "High risk"],
    [review.steps.some((step) => step.kind !== "approve"), "A colleague edited it, abstained or asked"],
  ];
  return flags.find(([applies]) => applies)?.[1];
}

const bulkInput = z.looseObject({
  decision: z.enum(["approve", "deny"]),
  calls: list(z.object({ id: z.string(), digest: z.string() }), MAX_CALLS),
});

/** One decision, and so one entry, for each call. Returns those that were refused, which fail alone. */
export async function decideInBulk(ctx: Context, input: unknown): Promise<{ id: string; reason: string }[]> {
  const { calls, ...decision } = parseInput(bulkInput, input);
  const refusals = calls.map(({ id, digest }) =>
    decideReview(ctx, id, { ...decision, digest }).then(
      () => [],
      (error: unknown) => (isProblem(error) ? [{ id, reason: error.message }] : Promise.reject(error)),
    ),
  );
  return (await Promise.all(refusals)).flat();
}
