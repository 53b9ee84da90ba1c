import { anchorWhatIsDue } from "@/lib/anchoring/anchor-checkpoints";
import { summariseFinished } from "@/lib/audit/summaries/summarise-finished";
import type { Services } from "@/lib/context";
import { forgetOldCaptures } from "@/lib/memory/capture";
import { Courier, forgetOldDeliveries } from "@/lib/notify/courier";
import { expireReviews } from "@/lib/reviews/expire-reviews";
import { repeat } from "./repeat";
import type { Settings } from "./settings";

/** Starts the background work, which every replica takes part in. Returns how to stop it. */
export function startJobs(services: Services, { captureDays }: Settings): () => Promise<void> {
  const courier = new Courier(services);
  const jobs = [
    repeat(500, () => expireReviews(services)),
    repeat(2000, () => services.signer.signWhatIsNew()),
    repeat(1000, (stop) => summariseFinished(services, stop)),
    repeat(1000, (stop) => anchorWhatIsDue(services, stop)),
    repeat(500, () => courier.start()),
    repeat(600_000, () => forgetOldDeliveries(services)),
    repeat(600_000, () => forgetOldCaptures(services, captureDays)),
  ];
  return async () => {
    await Promise.all(jobs.map((stop) => stop()));
    await courier.stop();
  };
}
