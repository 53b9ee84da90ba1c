import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/tone";
import type { Risk } from "@/lib/chap/quorum";
import type { Status } from "@/lib/chap/task";
import type { ReviewSummary } from "@/lib/reviews/summary";
import { Inline } from "./revealed";

const STATUS_TONE: Record<Status, Tone> = {
  pending: "neutral",
  approved: "good",
  answered: "good",
  edited: "changed",
  denied: "bad",
  expired: "neutral",
  cancelled: "neutral",
  unreviewed: "neutral",
};

export function StatusBadge({ status }: { status: Status }): ReactNode {
  return <Badge tone={STATUS_TONE[status]}>{status}</Badge>;
}

/** What became of a call after its decision. An approval alone is never shown as a run. */
export function RunBadge({ status, run, relay }: Pick<ReviewSummary, "status" | "run" | "relay">): ReactNode {
  if (relay) return <Badge className="shrink-0 border">relayed</Badge>;
  if (status !== "approved" && status !== "edited") return null;
  const [tone, text] = runLabel(run);
  return (
    <Badge tone={tone} className="shrink-0 border">
      {text}
    </Badge>
  );
}

function runLabel(run: ReviewSummary["run"]): [Tone, string] {
  if (!run) return ["neutral", "not claimed"];
  if (!run.outcome) return ["warn", "outcome unknown"];
  if (run.outcome.differs) return ["bad", "ran differently"];
  return run.outcome.status === "failed" ? ["warn", "ran, failed"] : ["neutral", "ran"];
}

const RISK_TONE: Record<Risk, Tone> = { low: "neutral", medium: "warn", high: "bad" };

export function RiskBadge({ risk }: { risk: Risk | null }): ReactNode {
  return (
    risk && (
      <Badge tone={RISK_TONE[risk]} className="shrink-0">
        {risk} risk
      </Badge>
    )
  );
}

/** A call's telling arguments, on one line. */
export function Preview({ preview }: Pick<ReviewSummary, "preview">): ReactNode {
  return (
    <span className="block truncate text-muted text-xs">
      {preview.length === 0 && "no arguments"}
      {preview.map(([name, value]) => (
        <span key={name} className="mr-2">
          <Inline text={name} /> <Inline text={value} className="text-ink" />
        </span>
      ))}
    </span>
  );
}
