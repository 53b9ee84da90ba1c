import { and, desc, eq, isNotNull, isNull, like } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { reviews } from "@/lib/db/schema";

/** The tags on the latest decisions, the most used first. */
export async function listTags({ db, actor }: Context): Promise<string[]> {
  requirePermission(actor.role, "readAll");
  const latest = db
    .select({ steps: reviews.steps })
    .from(reviews)
    .where(and(eq(reviews.workspace, actor.workspace), isNotNull(reviews.closedSeq), isNull(reviews.relay)))
    .orderBy(desc(reviews.closedSeq))
    .limit(5000)
    .as("latest");
  const tagged = await db.select().from(latest).where(like(latest.steps, '%"tags":%')).limit(1000);

  const uses = new Map<string, number>();
  for (const tag of tagged.flatMap(({ steps }) => steps.flatMap((step) => step.tags ?? []))) {
    uses.set(tag, (uses.get(tag) ?? 0) + 1);
  }
  return [...uses]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 100)
    .map(([tag]) => tag);
}
