import { and, desc, eq, isNull, ne, sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import { judge, matches, type Ruling } from "@/lib/chap/policy";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { bytesBefore, PAGE_BYTES } from "@/lib/db/page";
import { reviews } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import type { ReviewSummary } from "@/lib/reviews/summary";
import { getPolicy } from "./get-policy";
import { policyInput } from "./rules-input";

const RECENT_CALLS = 500;
const EXAMPLES = 25;

export interface PolicyPreview {
  tried: number;
  changed: number;
  /** Of those, calls that a person denied or edited and the new rules would have let through. */
  regrettable: number;
  /** The names of the rules that match none of the calls, which is how a mistyped name shows. */
  idle: string[];
  examples: (Pick<ReviewSummary, "id" | "tool" | "preview" | "status"> & { before: Ruling; after: Ruling })[];
}

/** What these rules would have made of the latest calls, where that differs from the saved rules. */
export async function previewPolicy(ctx: Context, input: unknown): Promise<PolicyPreview> {
  requirePermission(ctx.actor.role, "manage");
  const { rules } = parseInput(policyInput, input);
  const { id, seq, tool, agent, preview, status } = reviews;
  const proposal = sql`coalesce(${reviews.proposed}, ${reviews.artefact})`;
  const recent = ctx.db
    .select({
      ...{ id, tool, agent, preview, status },
      proposal: proposal.mapWith(reviews.artefact).as("proposal"),
      bytesBefore: bytesBefore(reviews.artefact, desc(seq)),
    })
    .from(reviews)
    .where(
      and(
        eq(reviews.workspace, ctx.actor.workspace),
        isNull(reviews.relay),
        ne(reviews.status, "unreviewed"),
      ),
    )
    .orderBy(desc(seq))
    .limit(RECENT_CALLS)
    .as("recent");
  const [saved, rows] = await Promise.all([
    getPolicy(ctx),
    ctx.db.select().from(recent).where(sql`${recent.bytesBefore} < ${PAGE_BYTES}`),
  ]);

  const calls = rows.map(({ proposal, ...row }) => ({ ...row, call: callOf(proposal) }));
  const changes = calls.flatMap(({ id, tool, agent, preview, status, call }) => {
    const [before, after] = [judge(saved.rules, agent, call), judge(rules, agent, call)];
    return effectOf(before) === effectOf(after) ? [] : [{ id, tool, preview, status, before, after }];
  });
  const isRegrettable = ({ status, after }: (typeof changes)[number]): boolean =>
    after.action === "allow" && (status === "denied" || status === "edited");
  const regrettable = changes.filter(isRegrettable);
  const examples = [...regrettable, ...changes.filter((change) => !isRegrettable(change))].slice(0, EXAMPLES);
  const idle = rules
    .filter((rule) => !calls.some(({ agent, call }) => matches(rule, agent, call)))
    .map(({ name }) => name);
  return { tried: calls.length, changed: changes.length, regrettable: regrettable.length, idle, examples };
}

/** A ruling apart from the names of its rules: renaming one changes nothing. */
function effectOf({ action, requirements, expiresIn }: Ruling): string {
  const asked = requirements.map(({ approvals, reviewers, risk }) => [
    approvals,
    reviewers?.toSorted(),
    risk,
  ]);
  return action === "review" ? JSON.stringify([asked, expiresIn]) : action;
}
