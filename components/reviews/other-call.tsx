import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { Preview, StatusBadge } from "@/components/call/status";
import { Reasons } from "@/components/call/steps";
import { Ago } from "@/components/ui/time";
import { decisiveStep, type Step } from "@/lib/chap/task";
import type { ReviewSummary } from "@/lib/reviews/summary";
import { clip } from "@/lib/text/clip";
import { ReviewLink } from "./review-link";

/** A link to another call, with one of its steps: unless it is given, the one that ended it. */
export function OtherCall({
  review,
  step = review.status === "pending" ? undefined : decisiveStep(review),
}: {
  review: ReviewSummary;
  step?: Step;
}): ReactNode {
  return (
    <ReviewLink
      to={review.id}
      className="-mx-2 -my-1 grid grid-cols-1 gap-1 rounded-md px-2 py-1 text-xs hover:bg-sunken"
    >
      <span className="flex items-center gap-2">
        <StatusBadge status={review.status} />
        <Inline text={review.tool} className="truncate font-medium" />
        <span className="ml-auto text-muted">
          <Ago at={step?.at ?? review.createdAt} />
        </span>
      </span>
      <Preview preview={review.preview} />
      <Reasons rationale={clip(step?.rationale ?? "", 300)} tags={step?.tags} />
    </ReviewLink>
  );
}
