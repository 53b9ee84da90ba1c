import { useQueryClient } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { optionsFor, type PagedData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { go } from "@/components/ui/address";
import type { QueueFilters } from "@/lib/reviews/list-queue";
import type { ReviewSummary } from "@/lib/reviews/summary";
import { currentFilters, reviewsPath } from "./address";
import { canVote, passOf } from "./can-vote";

/** The next page is fetched this many rows before the end. */
const LOOK_AHEAD = 5;

interface Selection {
  id: string | undefined;
  /** No call is open, but one is about to be. */
  opening: boolean;
  step(by: 1 | -1): void;
  /** Notes that this person has dealt with these calls, and opens the next if one of them is open. */
  moveOn(from: readonly string[]): void;
}

/** Which call is open. Once one is, only this person's own actions change that. */
export function useSelection({ items = [], query }: PagedData<"queue">, filters: QueueFilters): Selection {
  const viewer = useViewer();
  const client = useQueryClient();
  const id = usePathname().split("/")[2];
  // How many steps each call had when it was dealt with. A row with no more than that is out of date.
  const [dealtWith, setDealtWith] = useState<ReadonlyMap<string, number>>(new Map());
  const wantsMe = (item: ReviewSummary): boolean =>
    canVote(item, viewer) && !passOf(item, viewer) && item.steps.length > (dealtWith.get(item.id) ?? -1);

  // The open call leaves the list when it is decided. Stepping then goes on from where it stood.
  const index = items.findIndex((item) => item.id === id);
  const lastIndex = useRef(0);
  useEffect(() => {
    if (index >= 0 || !id) lastIndex.current = Math.max(index, 0);
  }, [index, id]);
  const indexAfter = (): number => (index < 0 ? Math.min(lastIndex.current, items.length - 1) : index + 1);

  const justLooking = dealtWith.size === 0 || filters.view === "history";
  const first = (items.find(wantsMe) ?? (justLooking ? items[0] : undefined))?.id;
  useEffect(() => {
    const showsBothPanes = matchMedia("(width >= 64rem)").matches;
    if (id || !first || !showsBothPanes) return;
    // Next starts to follow the address in an effect of its own, which on a fresh page runs after this one.
    queueMicrotask(() => {
      const opened = reviewsPath(first, filters);
      if (opened === reviewsPath(first, currentFilters())) go(opened, { replace: true });
    });
  }, [id, first, filters]);

  const [upNext, afterThat] = [items[index + 1]?.id, items[index + 2]?.id];
  useEffect(() => {
    for (const next of [upNext, afterThat]) {
      if (next) void client.prefetchQuery(optionsFor(viewer.workspace, "review", { id: next }));
    }
  }, [client, viewer.workspace, upNext, afterThat]);

  return {
    id,
    opening: first !== undefined,

    step(by) {
      const to = by > 0 ? indexAfter() : (index < 0 ? lastIndex.current : index) - 1;
      if (items[to]) go(reviewsPath(items[to].id, filters), { replace: true });
      if (to >= items.length - LOOK_AHEAD && query.hasNextPage)
        void query.fetchNextPage({ cancelRefetch: false });
    },

    moveOn(from) {
      const stepsOf = (each: string): number => items.find((item) => item.id === each)?.steps.length ?? 0;
      setDealtWith((before) => new Map([...before, ...from.map((each) => [each, stepsOf(each)] as const)]));
      // The server's answer may come after this person has already gone to another call.
      if (!from.some((each) => location.pathname.endsWith(each))) return;
      const inTurn = [...items.slice(indexAfter()), ...items];
      go(reviewsPath(inTurn.find((item) => wantsMe(item) && !from.includes(item.id))?.id, filters));
    },
  };
}
