"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Check } from "lucide-react";
import dynamic from "next/dynamic";
import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Inline } from "@/components/call/revealed";
import { optionsFor, usePagedData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { go } from "@/components/ui/address";
import { Notice } from "@/components/ui/tone";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { may } from "@/lib/access/permissions";
import type { ReviewSummary } from "@/lib/reviews/summary";
import { filtersFrom, reviewsPath } from "./address";
import { canVote } from "./can-vote";
import { Filters } from "./filters";
import { NothingOpen } from "./nothing-open";
import { Queue } from "./queue";
import { ReviewPane } from "./review-pane";

const BulkDialog = dynamic(() => import("./bulk-dialog"));
const HelpDialog = dynamic(() => import("./help-dialog"));

/** The queue, and the call that is open. Only this person's own actions change which call that is. */
export function Desk(): ReactNode {
  const viewer = useViewer();
  const client = useQueryClient();
  const id = usePathname().split("/")[2];
  const query = useSearchParams().toString();
  const filters = useMemo(() => filtersFrom(new URLSearchParams(query)), [query]);
  const queue = usePagedData("queue", filters);
  const items = queue.items ?? [];
  const [dialog, setDialog] = useState<"help" | { bulkTool: string }>();
  const [done, setDone] = useState<{ id: string; message: string }>();

  const index = items.findIndex((item) => item.id === id);
  const open = (next: string | undefined, replace = false): void =>
    go(reviewsPath(next, filters), { replace });
  const step = (by: number): void => {
    const target = items[index < 0 ? 0 : index + by];
    if (target) open(target.id, true);
    if (index + by >= items.length - 5 && queue.query.hasNextPage)
      void queue.query.fetchNextPage({ cancelRefetch: false });
  };

  // The list may not yet know that the last call was decided.
  const wantsMe = (item: ReviewSummary): boolean => canVote(item, viewer) && item.id !== done?.id;
  const first = (items.find(wantsMe) ?? (done ? undefined : items[0]))?.id;
  useEffect(() => {
    const showsBothPanes = matchMedia("(width >= 64rem)").matches;
    if (!id && first && showsBothPanes) go(reviewsPath(first, filters), { replace: true });
  }, [id, first, filters]);

  const [upNext, afterThat] = [items[index + 1]?.id, items[index + 2]?.id];
  useEffect(() => {
    for (const next of [upNext, afterThat]) {
      if (next) void client.prefetchQuery(optionsFor(viewer.workspace, "review", { id: next }));
    }
  }, [client, viewer.workspace, upNext, afterThat]);

  function moveOn(from: Pick<ReviewSummary, "id" | "seq">, message: string): void {
    setDone({ id: from.id, message });
    // The answer may come after this person has already gone to another call.
    if (!location.pathname.endsWith(from.id)) return;
    const others = items.filter((item) => item.id !== from.id && wantsMe(item));
    const onward = others.find(({ seq }) => (filters.order === "newest" ? seq < from.seq : seq > from.seq));
    open((onward ?? others[0])?.id);
  }

  const bulkTool =
    may(viewer.role, "decide") && filters.view !== "history"
      ? (filters.tool ?? (items[index] ?? items[0])?.tool)
      : undefined;
  const openBulk = bulkTool === undefined ? undefined : (): void => setDialog({ bulkTool });
  useShortcuts({ j: () => step(1), k: () => step(-1) }, { repeat: true });
  useShortcuts({ "?": () => setDialog("help"), b: openBulk });

  return (
    <>
      <h1 className="sr-only">Reviews</h1>
      <section
        aria-label="Queue"
        className={`flex w-full shrink-0 flex-col border-r lg:w-80 ${id ? "max-lg:hidden" : ""}`}
      >
        <Filters filters={filters} onBulk={openBulk} onHelp={() => setDialog("help")} />
        <Queue {...queue} filters={filters} selected={id} />
      </section>

      {id ? (
        <ReviewPane key={id} id={id} onDone={moveOn} />
      ) : (
        <NothingOpen hidden={!queue.items || first !== undefined} />
      )}

      <div
        role="status"
        className="pointer-events-none absolute z-10 max-lg:inset-x-14 max-lg:top-2 lg:bottom-3 lg:left-3 lg:w-74"
      >
        {done && (
          <Notice
            key={done.id}
            tone="neutral"
            icon={Check}
            className="animate-fade-out border bg-surface! text-ink! shadow-md"
          >
            <Inline text={done.message} />
          </Notice>
        )}
      </div>

      {dialog === "help" && <HelpDialog onClose={() => setDialog(undefined)} />}
      {typeof dialog === "object" && (
        <BulkDialog
          filters={{ ...filters, tool: dialog.bulkTool }}
          onClose={() => setDialog(undefined)}
          onDone={(decided, message) => {
            setDone({ id: id ?? message, message });
            if (id && decided.includes(id))
              open(items.find((item) => wantsMe(item) && !decided.includes(item.id))?.id);
          }}
        />
      )}
    </>
  );
}
