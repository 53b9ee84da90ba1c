import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { chainPath } from "@/components/chain/address";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { nameOf } from "@/lib/chap/envelope";
import type { Memory } from "@/lib/memory/record";

export const ORIGIN_NAMES: Record<Memory["origin"], string> = {
  precedent: "Precedent",
  note: "Agent's note",
  run: "From an agent's run",
};

/** The text is shown whole, since whoever shares it puts all of it before other agents. */
export function MemoryCard({ memory, children }: { memory: Memory; children?: ReactNode }): ReactNode {
  const { origin, kind, agent, scope, text, reason, reviewId, seq } = memory;
  return (
    <li className="grid grid-cols-1 gap-1.5 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted text-xs">
        <Badge tone={origin === "precedent" ? "changed" : "warn"}>{ORIGIN_NAMES[origin]}</Badge>
        {memory.shared && <Badge className="border">shared</Badge>}
        <span>
          <Inline text={nameOf(agent)} className="font-medium text-ink" /> in <Inline text={scope} />
          {origin === "note" && (
            <>
              {" "}
              · <Inline text={kind} />
            </>
          )}{" "}
          · <Ago at={memory.createdAt} />
        </span>
      </div>
      <Inline text={text} className="whitespace-pre-wrap" />
      {reason && <Inline text={`Its reason: ${reason}`} className="text-muted" />}
      <div className="flex flex-wrap items-center gap-x-3 text-muted text-xs empty:hidden">
        {reviewId && seq !== null && (
          <>
            <a href={`/reviews/${reviewId}`} className="link py-1">
              Open the call
            </a>
            <a href={chainPath({}, seq)} className="link py-1">
              Entry {seq}
            </a>
          </>
        )}
        {children}
      </div>
    </li>
  );
}
