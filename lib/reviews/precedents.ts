import { and, desc, eq, inArray, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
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

/** For each of these reviews, in their order. */
export async function twinsOf({ db }: Context, ids: string[]): Promise<Twins[]> {
  // The likeness covers the workspace too.
  const latest = (condition: SQL) => sql`(
    select twin.id from reviews as twin
    where twin.likeness = review.likeness and twin.id <> review.id and ${condition}
    order by twin.seq desc limit 1)`;
  const pairs = await db.execute<{ id: string; denied: string | null; previous: string | null }>(sql`
    select id, ${latest(sql`twin.status = 'denied'`)} as denied, ${latest(sql`twin.seq < review.seq`)} as previous
    from reviews as review where id = any(${sql.param(ids)})`);

  const wanted = pairs.flatMap(({ id, denied, previous }) =>
    [previous && id, denied, previous].filter(Boolean),
  );
  const rows =
    wanted.length > 0
      ? await db
          .select(SUMMARY)
          .from(reviews)
          .where(sql`id = any(${sql.param(wanted)})`)
      : [];
  const byId = new Map<string | null | undefined, ReviewSummary>(rows.map((row) => [row.id, row]));

  return ids.map((id) => {
    const pair = pairs.find((each) => each.id === id);
    const [review, denied, previous] = [id, pair?.denied, pair?.previous].map((each) => byId.get(each));
    const isRecent =
      review && previous && Date.parse(review.createdAt) - Date.parse(previous.createdAt) < RECENT_MS;
    return { denied, repeated: isRecent && previous !== denied ? previous : undefined };
  });
}
