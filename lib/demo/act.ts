import { randomInt } from "node:crypto";
import { personFor } from "@/lib/chap/envelope";
import type { Services } from "@/lib/context";
import { unlessRefused } from "@/lib/problem";
import { decideReview } from "@/lib/reviews/decide-review";
import { listPending } from "@/lib/reviews/list-pending";
import { listQueue } from "@/lib/reviews/list-queue";
import { anyCall } from "./calls";
import { actingAs, COLLEAGUES, captureAndSubmit, runIfApproved } from "./seed";

const QUEUE_LENGTH = 14;

/** One turn of the demo's cast: a colleague seconds what the visitor approved, and agents run it and send more. */
export async function takeTurn(services: Services): Promise<void> {
  const colleague = actingAs(services, personFor(COLLEAGUES[0]), "reviewer");
  const { reviews } = await listPending(colleague, {});
  for (const { id, digest, approvers } of reviews) {
    // They may have voted already, or releases may be stopped.
    if (approvers.length > 0)
      await decideReview(colleague, id, { decision: "approve", digest }).catch(unlessRefused);
  }
  for (const { id, run } of (await listQueue(colleague, { view: "history" })).items) {
    if (!run) await runIfApproved(services, id).catch(unlessRefused);
  }
  if (reviews.length < QUEUE_LENGTH) await captureAndSubmit(services, anyCall(randomInt));
}
