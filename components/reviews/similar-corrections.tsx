import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Step } from "@/lib/chap/task";
import type { Background } from "@/lib/memory/get-background";
import { OtherCall } from "./other-call";

export type OnReuse = (step: Step) => void;

export function SimilarCorrections({
  similar,
  onReuse,
}: Pick<Background, "similar"> & { onReuse?: OnReuse }): ReactNode {
  useShortcuts(Object.fromEntries(similar.map(({ step }, i) => [i + 1, onReuse && (() => onReuse(step))])));
  return similar.map(({ review, step }, i) => (
    <div key={step.seq} className="grid grid-cols-1 gap-1.5">
      <OtherCall review={review} step={step} />
      {onReuse && (
        <Button
          shortcut={`${i + 1}`}
          className="min-h-6! justify-self-start px-1.5! text-xs"
          onClick={() => onReuse(step)}
        >
          Reuse this rationale
        </Button>
      )}
    </div>
  ));
}
