"use client";

import { ChartColumn } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { DayFields, FilterSelect } from "@/components/call/filter-fields";
import { DownloadLink } from "@/components/data/download-link";
import { useData } from "@/components/data/queries";
import { go, pathWith } from "@/components/ui/address";
import { Awaiting, Empty } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import type { Decider } from "@/lib/chap/decision";
import { nameOf } from "@/lib/chap/envelope";
import type { InsightsFilter } from "@/lib/insights/get-insights";
import { totalOf } from "@/lib/insights/tally";
import { insightsFilterFrom, insightsPath, startOfLast } from "./address";
import { CountedUnder } from "./charts";
import { Judgement, Rates } from "./figures";

const SPANS = [7, 30, 90];

export function InsightsPage(): ReactNode {
  const filter = insightsFilterFrom(useSearchParams());
  const [by, setBy] = useState<Decider>("person");
  const query = useData("insights", filter);
  const insights = query.data;
  const counted = (name: string, decider: Decider): [Decider, string] => [
    decider,
    insights ? `${name} · ${totalOf(insights[decider].total).toLocaleString("en")}` : name,
  ];

  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-6xl grid-cols-1 gap-3 p-3 sm:p-5 md:grid-cols-2">
        <div className="col-span-full flex flex-wrap items-center gap-x-4 gap-y-2">
          <h1 className="font-semibold text-lg tracking-tight">Insights</h1>
          <Tabs<Decider>
            label="Decided by"
            value={by}
            onChange={setBy}
            options={[
              counted("People", "person"),
              counted("Rules", "rule"),
              ...(insights?.relay.days.length ? [counted("Relayed", "relay")] : []),
            ]}
          />
          <span className="flex-1" />
          <DownloadLink path={pathWith("overrides/export", filter)}>Overrides as JSON Lines</DownloadLink>
        </div>
        <Filters filter={filter} />
        {!insights ? (
          <div className="col-span-full grid">
            <Awaiting query={query} />
          </div>
        ) : totalOf(insights[by].total) === 0 ? (
          <div className="col-span-full grid">
            <Empty icon={ChartColumn} title={`No ${by} decided a call in this period`} />
          </div>
        ) : (
          <CountedUnder value={{ ...filter, by, before: `${insights.before}` }}>
            <Rates {...insights[by]} />
            {by === "person" && <Judgement {...insights} />}
          </CountedUnder>
        )}
      </div>
    </div>
  );
}

function Filters({ filter }: { filter: InsightsFilter }): ReactNode {
  const choices = useData("entryChoices").data;
  const change = (changes: InsightsFilter): void => go(insightsPath({ ...filter, ...changes }));
  const { since = "", until, agent, tool } = filter;
  return (
    <search className="col-span-full grid grid-cols-2 gap-2 max-lg:*:first:col-span-full lg:grid-cols-[auto_repeat(4,minmax(0,1fr))]">
      <Tabs
        label="Period"
        value={until ? "custom" : since}
        options={[...SPANS.map((days) => [startOfLast(days), `${days} days`] as const), ["", "All time"]]}
        onChange={(start) => change({ since: start, until: "" })}
      />
      <DayFields since={since} until={until} onChange={change} />
      <FilterSelect
        label="Agent"
        value={agent}
        values={choices?.agent}
        describe={nameOf}
        onChange={(next) => change({ agent: next })}
      />
      <FilterSelect
        label="Tool"
        value={tool}
        values={choices?.tool}
        onChange={(next) => change({ tool: next })}
      />
    </search>
  );
}
