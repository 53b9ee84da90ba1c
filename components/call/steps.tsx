import type { ReactNode } from "react";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { speakerOf } from "@/lib/audit/sentence";
import { nameOf } from "@/lib/chap/envelope";
import type { Step } from "@/lib/chap/task";
import { Inline } from "./revealed";

const VERBS: Record<Step["kind"], string> = {
  approve: "approved",
  edit: "edited",
  answer: "answered",
  deny: "denied",
  abstain: "abstained",
  ask: "asked",
  escalate: "escalated it",
  expire: "closed it at its deadline",
  withdraw: "withdrew it",
};

export function StepLine({ step }: { step: Step }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-1 wrap-anywhere">
      <p>
        <Inline text={speakerOf(step.by, step.relayedBy)} className="font-medium" /> {VERBS[step.kind]}{" "}
        {step.to?.map(nameOf).join(", ")}{" "}
        <span className="text-xs">
          · <Ago at={step.at} />
        </span>
      </p>
      <Reasons {...step} />
    </div>
  );
}

export function Reasons({
  rationale,
  tags,
  intentPreserved,
}: Pick<Step, "rationale" | "tags" | "intentPreserved">): ReactNode {
  return (
    <>
      {rationale && <Inline text={rationale} className="whitespace-pre-wrap text-ink wrap-anywhere" />}
      {(tags || intentPreserved !== undefined) && (
        <p className="flex flex-wrap gap-1">
          {intentPreserved !== undefined && (
            <Badge tone={intentPreserved ? "neutral" : "warn"} className="border">
              intent {intentPreserved ? "preserved" : "changed"}
            </Badge>
          )}
          {tags?.map((tag) => (
            <Badge key={tag} className="border">
              <Inline text={`#${tag}`} />
            </Badge>
          ))}
        </p>
      )}
    </>
  );
}
