import { type ReactNode, useMemo } from "react";
import { Diff } from "@/components/call/diff";
import { type Artefact, nameOf } from "@/lib/chap/envelope";
import { callOf } from "@/lib/chap/task";
import { diffJson } from "@/lib/json/diff";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";

/** How the call differs from what the agent asked for. */
export default function Edits({ review, proposed }: { review: ReviewDetail; proposed: Artefact }): ReactNode {
  const { artefact, steps } = review;
  const changes = useMemo(() => diffJson(callOf(proposed).args, callOf(artefact).args), [proposed, artefact]);
  const editors = new Set(steps.filter((step) => step.kind === "edit").map((step) => nameOf(step.by)));
  return (
    <>
      <h3 className="heading">Changed by {[...editors].join(" and ")}</h3>
      <Diff changes={changes} />
      <h3 className="heading mt-1">The arguments as they now stand</h3>
    </>
  );
}
