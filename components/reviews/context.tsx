import { memo, type ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { StepLine } from "@/components/call/steps";
import { useData } from "@/components/data/queries";
import { Scroller } from "@/components/ui/scroller";
import { Badge } from "@/components/ui/tone";
import { nameOf, POLICY } from "@/lib/chap/envelope";
import { approvalsFor, type Requirement, WHY_UNCERTAIN } from "@/lib/chap/quorum";
import { parseJson } from "@/lib/json/parse";
import { childrenOf, isObject, stringifyJson } from "@/lib/json/value";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { clip } from "@/lib/text/clip";
import { plural } from "@/lib/text/plural";
import { CapturedRun } from "./captured-run";
import { OtherCall } from "./other-call";
import { type OnReuse, SimilarCorrections } from "./similar-corrections";

/** The agent's own words are context, not the thing under review, so very long ones are cut. */
const MAX_UNVERIFIED_LENGTH = 4000;

interface ContextProps {
  review: ReviewDetail;
  /** Absent where this person has no decision to make. */
  onReuse?: OnReuse;
}

export const Context = memo(function Context({ review, onReuse }: ContextProps): ReactNode {
  const { requirements, steps, description, explanationJson, sameRun } = review;
  const { similar = [], run = [] } = useData("background", { id: review.id }).data ?? {};
  const earlier = review.earlier.filter(({ id }) => !similar.some((each) => each.review.id === id));
  return (
    <Scroller
      role="region"
      aria-label="Context"
      className="shrink-0 divide-y bg-canvas max-xl:border-t xl:w-76 xl:overflow-y-auto xl:border-l"
    >
      {review.relay ? (
        <Part title="A record only">
          <p>{nameOf(review.relay)} says that this happened elsewhere. No role or rule here was checked.</p>
        </Part>
      ) : (
        <Part title={requirements.length > 1 ? "Rules" : "Rule"}>
          {requirements.map((requirement) => (
            <Rule key={JSON.stringify(requirement)} requirement={requirement} review={review} />
          ))}
        </Part>
      )}
      {steps.length > 0 && (
        <Part title="So far">
          {steps.map((step) => (
            <StepLine key={step.seq} step={step} />
          ))}
        </Part>
      )}
      {(explanationJson || description) && (
        <Part title="The agent says" mark={<Badge tone="warn">unverified</Badge>}>
          {explanationJson && <Claim text={explanationOf(explanationJson)} />}
          {description && <Claim text={`About the tool: ${description}`} className="text-muted" />}
        </Part>
      )}
      {similar.length > 0 && (
        <Part title="Similar corrections">
          <SimilarCorrections similar={similar} onReuse={onReuse} />
        </Part>
      )}
      {run.length > 0 && (
        <Part title="What led to this call" mark={<Badge tone="warn">unverified</Badge>}>
          <CapturedRun run={run} />
        </Part>
      )}
      {sameRun.length > 0 && (
        <Part title="Earlier in this run">
          {sameRun.map((other) => (
            <OtherCall key={other.id} review={other} />
          ))}
        </Part>
      )}
      {(earlier.length > 0 || similar.length === 0) && (
        <Part title="Latest decisions on this tool">
          {earlier.length === 0 && <p className="text-muted">None yet.</p>}
          {earlier.map((other) => (
            <OtherCall key={other.id} review={other} />
          ))}
        </Part>
      )}
    </Scroller>
  );
});

function Part({
  title,
  mark,
  children,
}: {
  title: string;
  mark?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2.5 p-4">
      <h3 className="heading flex items-center gap-2">
        {title} {mark}
      </h3>
      {children}
    </div>
  );
}

function Rule({ requirement, review }: { requirement: Requirement; review: ReviewDetail }): ReactNode {
  const { rule, approvals, reviewers, uncertain, asked } = requirement;
  const decidedByRule =
    review.approvers.length === 0 &&
    review.steps.some((step) => step.by === POLICY && step.kind !== "expire");
  return (
    <div className="wrap-anywhere">
      <Inline text={rule ?? (asked ? "Asked for by the agent" : "The default")} className="font-medium" />
      <p className="text-muted">
        {decidedByRule
          ? "Decided without a person."
          : `${approvalsFor(requirement, review.approvers)} of ${plural(approvals, "approval")}, from ${reviewers?.map(nameOf).join(", ") ?? "any reviewer"}.`}
      </p>
      {uncertain && <p className="text-warn">It applies because {WHY_UNCERTAIN}.</p>}
    </div>
  );
}

function Claim({ text, className = "" }: { text: string; className?: string }): ReactNode {
  return (
    <Inline
      text={clip(text, MAX_UNVERIFIED_LENGTH)}
      className={`whitespace-pre-line wrap-anywhere ${className}`}
    />
  );
}

function explanationOf(json: string): string {
  const explanation = parseJson(json);
  const spell = (value: unknown): string => (typeof value === "string" ? value : stringifyJson(value));
  if (!isObject(explanation)) return spell(explanation);
  return childrenOf(explanation)
    .map(([name, value]) => (name === "reason" ? spell(value) : `${name}: ${spell(value)}`))
    .join("\n");
}
