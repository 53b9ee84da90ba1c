import { useVirtualizer } from "@tanstack/react-virtual";
import { SearchX } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Inline } from "@/components/call/revealed";
import type { PagedData } from "@/components/data/queries";
import { followInPlace } from "@/components/ui/address";
import { Awaiting, Empty } from "@/components/ui/states";
import { LocalTime } from "@/components/ui/time";
import { TEXT_TONE } from "@/components/ui/tone";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";
import type { Sentence } from "@/lib/audit/sentence";
import { chainPath } from "./address";

const ROW_HEIGHT = 40;

export function EntryList({
  items,
  query,
  filter,
}: PagedData<"entries"> & { filter: EntryFilterInput }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const count = items?.length ?? 0;
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    initialRect: { width: 0, height: 800 },
  });

  const rows = list.getVirtualItems();
  const wantsMore =
    (rows.at(-1)?.index ?? 0) >= count - 20 && query.hasNextPage && !query.isFetching && !query.isError;
  // After every render, since a search can bring page after page that changes nothing else.
  useEffect(() => {
    if (wantsMore) void query.fetchNextPage({ cancelRefetch: false });
  });

  return (
    <div ref={scroller} className="min-h-80 flex-1 basis-0 overflow-y-auto rounded-lg border bg-surface">
      <ol aria-label="Entries" className="relative" style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const entry = items?.[index];
          return (
            entry && (
              <li
                key={entry.seq}
                className="absolute inset-x-0 border-b"
                style={{ top: start, height: ROW_HEIGHT }}
              >
                <a
                  href={chainPath(filter, entry.seq)}
                  onClick={followInPlace}
                  className="flex h-full items-center gap-3 px-3 -outline-offset-2 hover:bg-sunken"
                >
                  <span className="min-w-9 shrink-0 text-right text-muted text-xs tabular-nums">
                    {entry.seq}
                  </span>
                  <span className="flex-1 truncate">
                    <Said {...entry} />{" "}
                    {entry.detail && <Inline text={entry.detail} className="ml-1.5 text-muted" />}
                  </span>
                  <span className="font-mono text-muted text-xs max-md:hidden">{entry.method}</span>
                  <span className="w-36 shrink-0 text-right text-muted text-xs max-sm:hidden">
                    <LocalTime at={entry.arrived} />
                  </span>
                </a>
              </li>
            )
          );
        })}
      </ol>
      {!items || query.hasNextPage ? (
        <Awaiting query={query} />
      ) : (
        count === 0 && <Empty icon={SearchX} title="No entry matches" />
      )}
    </div>
  );
}

export function Said({ who, did, what, tone }: Sentence): ReactNode {
  return (
    <>
      <Inline text={who} className="font-medium" />{" "}
      <span className={TEXT_TONE[tone ?? "neutral"]}>{did}</span>{" "}
      {what && <Inline text={what} className="font-medium" />}
    </>
  );
}
