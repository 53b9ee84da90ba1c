"use client";

import { Brain } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { FilterSelect } from "@/components/call/filter-fields";
import { useData, usePagedData } from "@/components/data/queries";
import { go, pathWith } from "@/components/ui/address";
import { Button } from "@/components/ui/button";
import { Scroller } from "@/components/ui/scroller";
import { SearchField } from "@/components/ui/search-field";
import { Awaiting, Empty } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { nameOf } from "@/lib/chap/envelope";
import type { MemoryFilters } from "@/lib/memory/list-memories";
import type { Memory } from "@/lib/memory/record";
import { memoryFiltersFrom } from "./address";
import { MemoryActions } from "./memory-actions";
import { MemoryCard, ORIGIN_NAMES } from "./memory-card";
import { RecallPreview } from "./recall-preview";

export function MemoryPage(): ReactNode {
  const filters = memoryFiltersFrom(useSearchParams());
  return (
    <Scroller className="relative min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-6xl grid-cols-1 items-start gap-3 p-3 sm:p-5 lg:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="col-span-full">
          <h1 className="font-semibold text-lg tracking-tight">Memory</h1>
          <p className="text-muted">
            Each agent recalls the corrections of its own calls, its own notes, and what an admin shares.
          </p>
        </div>
        <div className="grid grid-cols-1 gap-3 max-lg:order-last">
          <Filters filters={filters} />
          <Memories filters={filters} />
        </div>
        <RecallPreview />
      </div>
    </Scroller>
  );
}

function Filters({ filters }: { filters: MemoryFilters }): ReactNode {
  const choices = useData("memoryChoices").data;
  const change = (changes: MemoryFilters): void =>
    go(pathWith("/memory", { ...filters, ...changes }), { replace: "q" in changes });
  return (
    <search className="grid grid-cols-3 gap-2">
      <div className="col-span-full flex flex-wrap gap-2 [&>input]:flex-1">
        <Tabs
          label="Show"
          value={filters.view ?? ""}
          options={[
            ["", "In use"],
            ["shared", "Shared"],
            ["retired", "Retired"],
          ]}
          onChange={(view) => change({ view })}
        />
        <SearchField value={filters.q ?? ""} placeholder="Search memories" onSearch={(q) => change({ q })} />
      </div>
      <FilterSelect
        label="Origin"
        value={filters.origin}
        values={Object.keys(ORIGIN_NAMES)}
        describe={(origin) => ORIGIN_NAMES[origin as Memory["origin"]] ?? origin}
        onChange={(origin) => change({ origin })}
      />
      <FilterSelect
        label="Agent"
        value={filters.agent}
        values={choices?.agents}
        describe={nameOf}
        onChange={(agent) => change({ agent })}
      />
      <FilterSelect
        label="Scope"
        value={filters.scope}
        values={choices?.scopes}
        onChange={(scope) => change({ scope })}
      />
    </search>
  );
}

function Memories({ filters }: { filters: MemoryFilters }): ReactNode {
  const { query, items } = usePagedData("memories", filters);
  if (!items) return <Awaiting query={query} />;
  if (items.length === 0) {
    return Object.keys(filters).length > 0 ? (
      <Empty icon={Brain} title="No memory matches" />
    ) : (
      <Empty icon={Brain} title="Nothing to remember yet">
        Each edit or denial becomes a precedent here.
      </Empty>
    );
  }
  return (
    <>
      <ul aria-label="Memories" className="divide-y rounded-xl border bg-surface *:px-4 *:py-3">
        {items.map((memory) => (
          <MemoryCard key={memory.id} memory={memory}>
            <MemoryActions memory={memory} />
          </MemoryCard>
        ))}
      </ul>
      {query.hasNextPage && (
        <Button disabled={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show older
        </Button>
      )}
    </>
  );
}
