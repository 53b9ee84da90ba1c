import { randomInt } from "node:crypto";
import { personFor } from "@/lib/chap/envelope";
import type { Services } from "@/lib/context";
import { unlessRefused } from "@/lib/problem";
import { decideReview } from "@/lib/reviews/decide-review";
import { listPending } from "@/lib/reviews/list-pending";
import { anyCall } from "./calls";
import { actingAs, COLLEAGUES, submit } from "./seed";

const QUEUE_LENGTH = 14;

/** One turn of the demo's cast: an agent sends a call, and a colleague seconds what the visitor approved. */
export async function takeTurn(services: Services): Promise<void> {
  const colleague = actingAs(services, personFor(COLLEAGUES[0]), "reviewer");
  const { reviews } = await listPending(colleague, {});
  for (const { id, digest, approvers } of reviews) {
    // They may have voted already, or releases may be stopped.
    if (approvers.length > 0)
      await decideReview(colleague, id, { decision: "approve", digest }).catch(unlessRefused);
  }
  if (reviews.length < QUEUE_LENGTH) await submit(services, anyCall(randomInt));
}
