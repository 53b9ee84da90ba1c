import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import type { Background } from "@/lib/memory/get-background";
import type { RunEvent } from "@/lib/memory/run-event";
import { clip } from "@/lib/text/clip";

const LABELS: Record<RunEvent["kind"], string> = {
  prompt: "Prompt",
  model: "Model",
  result: "Tool result",
  failure: "Tool failure",
  other: "Captured",
};
const SHORT_LENGTH = 220;

export function CapturedRun({ run }: Pick<Background, "run">): ReactNode {
  return (
    <ol className="grid grid-cols-1 gap-2 border-l pl-2.5 text-xs wrap-anywhere">
      {run.map(({ position, kind, text }) => (
        <li key={position} className="whitespace-pre-line">
          <p className={kind === "failure" ? "text-warn" : "text-muted"}>{LABELS[kind]}</p>
          {text.length <= SHORT_LENGTH ? (
            <Inline text={text} />
          ) : (
            <details className="group">
              <summary className="list-none">
                <Inline text={clip(text, SHORT_LENGTH)} className="group-open:hidden" />{" "}
                <span className="link text-muted group-open:hidden">More</span>
                <span className="link hidden text-muted group-open:inline">Less</span>
              </summary>
              <Inline text={text} />
            </details>
          )}
        </li>
      ))}
    </ol>
  );
}
