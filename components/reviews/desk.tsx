"use client";

import { Check } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { Inline } from "@/components/call/revealed";
import { usePagedData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { Notice } from "@/components/ui/tone";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { may } from "@/lib/access/permissions";
import { filtersFrom } from "./address";
import { BulkDialog } from "./bulk-dialog";
import { Filters } from "./filters";
import { HelpDialog } from "./help-dialog";
import { NothingOpen } from "./nothing-open";
import { Queue } from "./queue";
import { ReviewPane } from "./review-pane";
import { useSelection } from "./use-selection";

/** The queue, and the call that is open. */
export function Desk(): ReactNode {
  const viewer = useViewer();
  const query = useSearchParams().toString();
  const filters = useMemo(() => filtersFrom(new URLSearchParams(query)), [query]);
  const queue = usePagedData("queue", filters);
  const { id, opening, step, moveOn } = useSelection(queue, filters);
  const [dialog, setDialog] = useState<"help" | { bulkTool: string }>();
  const [done, setDone] = useState({ count: 0, message: "" });

  function onDone(ids: string[], message: string): void {
    setDone(({ count }) => ({ count: count + 1, message }));
    moveOn(ids);
  }

  const current = queue.items?.find((item) => item.id === id) ?? queue.items?.[0];
  const bulkTool =
    may(viewer.role, "decide") && filters.view !== "history" ? (filters.tool ?? current?.tool) : undefined;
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
        <ReviewPane key={id} id={id} onDone={onDone} />
      ) : (
        <NothingOpen hidden={!queue.items || opening} />
      )}

      <div
        role="status"
        className="pointer-events-none absolute z-10 max-lg:inset-x-14 max-lg:top-2 lg:bottom-3 lg:left-3 lg:w-74"
      >
        {done.message && (
          <Notice
            key={done.count}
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
          onDone={onDone}
        />
      )}
    </>
  );
}
