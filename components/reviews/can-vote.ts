import type { Viewer } from "@/components/data/viewer";
import { may } from "@/lib/access/permissions";
import { isEligible } from "@/lib/chap/quorum";
import type { ReviewSummary } from "@/lib/reviews/summary";

/** Whether to offer this person the buttons. The server has the last word. */
export function canVote(
  {
    status,
    agent,
    requirements,
    approvers,
  }: Pick<ReviewSummary, "status" | "agent" | "requirements" | "approvers">,
  { participant, role }: Pick<Viewer, "participant" | "role">,
): boolean {
  return (
    status === "pending" &&
    may(role, "decide") &&
    participant !== agent &&
    isEligible(requirements, participant) &&
    !approvers.includes(participant)
  );
}

/** How this person handed the call on, unless it has since changed or been handed back. They may still vote. */
export function passOf(
  { steps }: Pick<ReviewSummary, "steps">,
  { participant }: Pick<Viewer, "participant">,
): "abstain" | "ask" | undefined {
  const latest = steps.findLast(
    (step) => step.kind === "edit" || step.by === participant || step.to?.includes(participant),
  );
  return latest?.by === participant && (latest.kind === "abstain" || latest.kind === "ask")
    ? latest.kind
    : undefined;
}
