import { type ReactNode, useState } from "react";
import { Tabs } from "@/components/ui/tabs";
import { spanOf } from "@/components/ui/time";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";
import { WAITS, type Wait } from "@/lib/audit/waits";
import { nameOf } from "@/lib/chap/envelope";
import type { Breakdown, Insights } from "@/lib/insights/get-insights";
import { totalOf } from "@/lib/insights/tally";
import { Behind, CountRows, Legend, OUTCOMES, percent, ShareRows, Timeline } from "./charts";

const INTENT_NAMES: Record<string, string> = { preserved: "Refined", changed: "Replaced" };

/** What people's decisions and the rules' both have. */
export function Rates({ total, days, agents, tools }: Breakdown): ReactNode {
  const [scale, setScale] = useState("count");
  const all = totalOf(total);
  return (
    <>
      <div className="col-span-full grid grid-cols-2 gap-3 md:grid-cols-4">
        <Figure name="decisions" value={all.toLocaleString("en")} only={{}} />
        {(["approve", "edit", "deny"] as const).map((decision) => (
          <Figure
            key={decision}
            name={OUTCOMES[decision].name}
            value={percent(total[decision], all)}
            note={total[decision].toLocaleString("en")}
            only={{ decision }}
          />
        ))}
      </div>
      <Card
        title="Over time"
        className="col-span-full"
        aside={
          <>
            <Legend tally={total} />
            <Tabs
              label="Scale"
              value={scale}
              onChange={setScale}
              options={[
                ["count", "Count"],
                ["share", "Share"],
              ]}
            />
          </>
        }
      >
        <Timeline days={days} asShares={scale === "share"} />
      </Card>
      <Card title="By agent">
        <ShareRows facet="agent" rows={agents} describe={nameOf} />
      </Card>
      <Card title="By tool">
        <ShareRows facet="tool" rows={tools} />
      </Card>
    </>
  );
}

/** What only people's decisions have. */
export function Judgement({ median_wait_ms, p90_wait_ms, waits, intents, paths, tags }: Insights): ReactNode {
  const [median, p90] = [median_wait_ms, p90_wait_ms].map((ms) => spanOf((ms ?? 0) / 1000));
  return (
    <>
      <Card
        title="Time to decision"
        aside={
          <p className="text-muted text-xs">
            median {median}, 90th percentile {p90}
          </p>
        }
      >
        <CountRows facet="wait" rows={waits} describe={(name) => WAITS[name as Wait].text} />
      </Card>
      <Card title="Most edited arguments">
        <CountRows facet="path" rows={paths} />
      </Card>
      <Card title="Tags">
        <CountRows facet="tag" rows={tags} describe={(tag) => `#${tag}`} />
      </Card>
      <Card title="What edits did to the agent's intent">
        <CountRows facet="intent" rows={intents} describe={(name) => INTENT_NAMES[name] ?? name} />
      </Card>
    </>
  );
}

function Figure({
  name,
  value,
  note,
  only,
}: {
  name: string;
  value: string;
  note?: string;
  only: EntryFilterInput;
}): ReactNode {
  return (
    <Behind only={only} className="rounded-xl border bg-surface p-4 hover:border-edge">
      <span className="block font-semibold text-2xl tracking-tight">{value}</span>{" "}
      <span className="text-muted">
        {name} {note && `· ${note}`}
      </span>
    </Behind>
  );
}

function Card({
  title,
  aside,
  className = "",
  children,
}: {
  title: string;
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      aria-label={title}
      className={`grid grid-cols-1 content-start gap-3 rounded-xl border bg-surface p-4 ${className}`}
    >
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <h2 className="mr-auto font-semibold">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
