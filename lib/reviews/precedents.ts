import { and, desc, eq, inArray, isNotNull, isNull, ne, type SQL, sql } from "drizzle-orm";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
import type { ReviewRow } from "@/lib/ledger/projection";
import { learnFrom } from "./facts";
import { type ReviewSummary, SUMMARY } from "./summary";

/** How far back "usual" looks, in closed calls of the tool. Larger calls are passed over. */
export const SAMPLE = { calls: 500, bytes: 8192 };
const RECENT_MS = 24 * 3600_000;

/** A relayed decision is no precedent: nobody here made it. */
export function closedHere(workspace: string, tool: string): SQL | undefined {
  const closed = and(isNotNull(reviews.closedSeq), isNull(reviews.relay));
  return and(eq(reviews.workspace, workspace), eq(reviews.tool, tool), closed);
}

/** A judge of arguments, taught by the tool's latest approved calls. */
export async function normsFor({ db, actor }: Context, tool: string): Promise<ReturnType<typeof learnFrom>> {
  const latest = db
    .select({ status: reviews.status, artefact: reviews.artefact })
    .from(reviews)
    .where(closedHere(actor.workspace, tool))
    .orderBy(desc(reviews.closedSeq))
    .limit(SAMPLE.calls)
    .as("latest");
  const approved = await db
    .select({ artefact: latest.artefact })
    .from(latest)
    .where(
      and(
        inArray(latest.status, ["approved", "edited"]),
        sql`octet_length(${latest.artefact}) <= ${SAMPLE.bytes}`,
      ),
    );
  return learnFrom(approved.map(({ artefact }) => callOf(artefact).args));
}

/** Other calls of the same tool with the very same arguments. */
export interface Twins {
  /** The latest that was denied, however long ago. */
  denied?: ReviewSummary;
  /** The latest one before this, if it came within a day of it. */
  repeated?: ReviewSummary;
}

export async function twinsOf(
  { db }: Context,
  review: Pick<ReviewRow, "id" | "seq" | "likeness" | "createdAt">,
): Promise<Twins> {
  // The likeness covers the workspace too.
  const latest = async (condition: ReturnType<typeof eq>): Promise<ReviewSummary | undefined> => {
    const twin = and(eq(reviews.likeness, review.likeness), ne(reviews.id, review.id), condition);
    return (await db.select(SUMMARY).from(reviews).where(twin).orderBy(desc(reviews.seq)).limit(1))[0];
  };
  const [denied, previous] = await Promise.all([
    latest(eq(reviews.status, "denied")),
    latest(sql`${reviews.seq} < ${review.seq}`),
  ]);
  const isRecent = previous && Date.parse(review.createdAt) - Date.parse(previous.createdAt) < RECENT_MS;
  return { denied, repeated: isRecent && previous.id !== denied?.id ? previous : undefined };
}
