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
  return Object.fromEntries(FILTER_NAMES.map((name) => [name, query.get(name)]).filter(([, value]) => value));
}

export function reviewsPath(id: string | undefined, filters: QueueFilters): string {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
  return `/reviews${id ? `/${id}` : ""}${query.size > 0 ? `?${query}` : ""}`;
}
