import { paramsFrom, pathWith } from "@/components/ui/address";
import type { QueueFilters } from "@/lib/reviews/list-queue";

// The open review and the filters live in the address, so that any view can be shared or reloaded.

const FILTER_NAMES = [
  "view",
  "q",
  "tool",
  "agent",
  "risk",
  "status",
  "age",
  "order",
] as const satisfies (keyof QueueFilters)[];

export function filtersFrom(query: Pick<URLSearchParams, "get">): QueueFilters {
  return paramsFrom(query, FILTER_NAMES);
}

export function reviewsPath(id: string | undefined, filters: QueueFilters): string {
  return pathWith(id ? `/reviews/${id}` : "/reviews", filters);
}

/** As the address has them now. Next's hooks follow a moment later, and a quick second change can fall in between. */
export function currentFilters(): QueueFilters {
  return filtersFrom(new URLSearchParams(location.search));
}
