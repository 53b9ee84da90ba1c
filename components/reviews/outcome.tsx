import Link from "next/link";
import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { StatusBadge } from "@/components/call/status";
import { useViewer } from "@/components/data/viewer";
import { ErrorText } from "@/components/ui/field";
import { LocalTime } from "@/components/ui/time";
import { may } from "@/lib/access/permissions";
import { speakerOf } from "@/lib/audit/sentence";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import type { Decision } from "./decision-bar";

/** Stands where the buttons would: how the call ended, or why this person has no say in it. */
export function Outcome({ review, decision }: { review: ReviewDetail; decision: Decision }): ReactNode {
  const { participant, role } = useViewer();
  const last = review.steps.at(-1);
  const deciders =
    review.state === "completed" && review.approvers.length > 0 ? review.approvers : [last?.by ?? ""];
  // A decision whose answer was lost on the way back has been recorded all the same.
  const recorded = review.steps.some(
    ({ by, kind }) => by === participant && kind === decision.variables?.decision,
  );
  const refusal = recorded ? null : decision.error;

  function whyNot(): string {
    if (review.status === "unreviewed") return "This task is in nobody's queue.";
    if (!may(role, "decide")) return "Auditors read, and do not decide.";
    if (review.approvers.includes(participant))
      return "You have approved this call. It waits for someone else.";
    return "This call's rules name other reviewers.";
  }

  return (
    <div className="grid grid-cols-1 gap-1 border-t px-4 py-3 sm:px-5">
      {refusal && refusal.code !== "unavailable" && (
        <ErrorText>Your decision was not recorded. {refusal.message}</ErrorText>
      )}
      <p role="status" className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted">
        {review.status === "pending" || review.status === "unreviewed" || !last ? (
          whyNot()
        ) : (
          <>
            <StatusBadge status={review.status} />
            {review.status !== "expired" && (
              <Inline
                text={`by ${deciders.map((each) => speakerOf(each, review.relay)).join(" and ")}`}
                className="text-ink wrap-anywhere"
              />
            )}
            <LocalTime at={last.at} />
          </>
        )}
        <Link href={`/chain?entry=${last?.seq ?? review.seq}`} prefetch={false} className="link ml-auto">
          See it on the chain
        </Link>
      </p>
    </div>
  );
}
