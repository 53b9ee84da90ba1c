"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/data/download-link";
import { type PagedData, useData, usePagedData } from "@/components/data/queries";
import { go, pathWith } from "@/components/ui/address";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";
import { plural } from "@/lib/text/plural";
import { chainPath, entryFilterFrom } from "./address";
import { Anchors } from "./anchors";
import { EntryDrawer } from "./entry-drawer";
import { EntryList } from "./entry-list";
import { Filters, Presets } from "./filters";
import { VerdictBanner } from "./verdict-banner";

const FORMATS = { json: "JSON", jsonl: "JSON Lines", csv: "CSV" };

export function Explorer(): ReactNode {
  const query = useSearchParams();
  const [filter, entry] = [entryFilterFrom(query), query.get("entry")];
  const entries = usePagedData("entries", filter, { holdStill: true });
  const isFiltered = Object.keys(filter).length > 0;

  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex min-h-full max-w-6xl flex-col gap-3 p-3 sm:p-5">
        <h1 className="sr-only">Chain</h1>
        <VerdictBanner />
        <Anchors />
        <Presets filter={filter} />
        <Filters filter={filter} />
        <div className="flex flex-wrap items-center gap-2">
          <Count {...entries} filter={filter} />
          <span className="text-muted">
            {isFiltered ? "Export these, which are not a whole chain" : "Export"}
          </span>
          {Object.entries(FORMATS).map(([format, name]) => (
            <DownloadLink
              key={format}
              path={pathWith("chain/export", { ...filter, format })}
              aria-label={`Export ${name}`}
            >
              {name}
            </DownloadLink>
          ))}
        </div>
        <EntryList key={chainPath(filter)} {...entries} filter={filter} />
      </div>
      {entry && <EntryDrawer key={entry} seq={Number(entry)} onClose={() => go(chainPath(filter))} />}
    </div>
  );
}

function Count({ items, query, filter }: PagedData<"entries"> & { filter: EntryFilterInput }): ReactNode {
  // Up to the newest entry that is listed, so that the two agree while the chain grows.
  const upToNewest = { ...filter, before: `${(items?.[0]?.seq ?? 0) + 1}` };
  const counted = useData("matches", upToNewest, {
    enabled: query.hasNextPage && !filter.q,
    placeholderData: keepPreviousData,
  }).data;
  const count = query.hasNextPage && !filter.q ? counted : items?.length;
  return (
    <p role="status" aria-label="Matches" className="mr-auto font-medium">
      {typeof count === "number" && plural(count, "entry", "entries")}
      {query.hasNextPage && filter.q && " so far"}
    </p>
  );
}
