import { Ban, EyeOff, MessageSquare, Repeat, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Inline } from "@/components/call/revealed";
import { useViewer } from "@/components/data/viewer";
import { Ago } from "@/components/ui/time";
import { Notice } from "@/components/ui/tone";
import { speakerOf } from "@/lib/audit/sentence";
import type { Call } from "@/lib/chap/envelope";
import { describeRun } from "@/lib/chap/task";
import { toPath } from "@/lib/json/pointer";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { type Disguise, findDisguises } from "@/lib/text/disguises";
import { ReviewLink } from "./review-link";

const DISGUISES: Record<Disguise["kind"], string> = {
  hidden: "Invisible or direction-changing characters",
  lookalike: "Letters of different scripts in one word",
  padding: "Blank padding",
};

/** What a reviewer should know before reading the arguments. */
export function Warnings({ review, call }: { review: ReviewDetail; call: Call }): ReactNode {
  const { participant } = useViewer();
  const disguises = useMemo(() => findDisguises(call), [call]);
  const { denied, repeated } = review.twins;
  const outcome = review.run?.outcome;
  const denial = denied?.steps.at(-1);
  const isPending = review.status === "pending";
  const question = review.steps.findLast((step) => step.to?.includes(participant));
  const unusual = [...new Set(review.facts.map((fact) => toPath(fact.pointer)[0] ?? ""))];

  return (
    <>
      {review.run && (!outcome || outcome.differs) && (
        <Notice tone={outcome ? "bad" : "warn"} icon={TriangleAlert}>
          {describeRun(review.run)}{" "}
          {outcome && (
            <a href={`/chain?entry=${outcome.seq}`} className="link font-semibold">
              See what ran
            </a>
          )}
        </Notice>
      )}
      {disguises.map(({ kind, places }) => (
        <Notice key={kind} tone={kind === "hidden" ? "bad" : "warn"} icon={EyeOff}>
          <strong className="font-semibold">{DISGUISES[kind]}</strong> in <Inline text={listOf(places)} />,
          marked below.
        </Notice>
      ))}
      {isPending && denied && denial && (
        <Notice tone="bad" icon={Ban}>
          <ReviewLink to={denied.id} className="link font-semibold">
            This same call was denied
          </ReviewLink>{" "}
          by {speakerOf(denial.by)} <Ago at={denial.at} />: <Inline text={denial.rationale ?? ""} />
        </Notice>
      )}
      {isPending && repeated && (
        <Notice tone="warn" icon={Repeat}>
          <ReviewLink to={repeated.id} className="link font-semibold">
            This repeats a call
          </ReviewLink>{" "}
          from <Ago at={repeated.createdAt} />, which{" "}
          {repeated.status === "pending" ? "is still waiting" : `was ${repeated.status}`}.
        </Notice>
      )}
      {unusual.length > 0 && (
        <Notice tone="warn" icon={TriangleAlert}>
          <strong className="font-semibold">Unusual for this tool:</strong> <Inline text={listOf(unusual)} />.
        </Notice>
      )}
      {isPending && question && (
        <Notice tone="changed" icon={MessageSquare}>
          <strong className="font-semibold">{speakerOf(question.by)} asks you:</strong>{" "}
          <Inline text={question.rationale ?? ""} />
        </Notice>
      )}
    </>
  );
}

function listOf(names: string[]): string {
  const shown = names.slice(0, 5).map((name) => name.slice(0, 60).toWellFormed());
  return shown.join(", ") + (names.length > shown.length ? ` and ${names.length - shown.length} more` : "");
}
