import type { Viewer } from "@/components/data/viewer";
import { may } from "@/lib/access/permissions";
import { isEligible } from "@/lib/chap/quorum";
import type { ReviewSummary } from "@/lib/reviews/summary";

/** Whether to offer this person the buttons. The server has the last word. */
export function canVote(
  { status, requirements, approvers }: Pick<ReviewSummary, "status" | "requirements" | "approvers">,
  { participant, role }: Pick<Viewer, "participant" | "role">,
): boolean {
  return (
    status === "pending" &&
    may(role, "decide") &&
    isEligible(requirements, participant) &&
    !approvers.includes(participant)
  );
}
