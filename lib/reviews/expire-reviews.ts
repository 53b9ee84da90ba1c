import { and, asc, eq, lte } from "drizzle-orm";
import { POLICY } from "@/lib/chap/envelope";
import type { Services } from "@/lib/context";
import { reviews } from "@/lib/db/schema";

const BATCH = 500;

/** Closes the calls whose deadlines have passed. Any server may run it: the chain's lock settles who does. */
export async function expireReviews({ db, ledger }: Services, now = new Date()): Promise<void> {
  for (;;) {
    const due = await db
      .select({ id: reviews.id, workspace: reviews.workspace })
      .from(reviews)
      .where(and(eq(reviews.status, "pending"), lte(reviews.deadline, now.toISOString())))
      .orderBy(asc(reviews.deadline))
      .limit(BATCH);

    const closings = due.map(({ id, workspace }) =>
      ledger.write({ workspace, participant: POLICY, credential: "server" }, { tasks: [id] }, (draft) => {
        if (draft.task(id)?.state !== "review_requested") return;
        draft.append("control.cancel", POLICY, { task_id: id, reason: "expired" });
      }),
    );
    await Promise.all(closings);
    if (due.length < BATCH) return;
  }
}
