import { paramsFrom } from "@/components/ui/address";
import type { InsightsFilter } from "@/lib/insights/get-insights";
import { addDays } from "./periods";

const DEFAULT_DAYS = 30;

/** The first of the last so many days, today included. */
export function startOfLast(days: number): string {
  return addDays(new Date().toISOString().slice(0, 10), 1 - days);
}

/** An empty `since` means all time, and none at all the last thirty days. */
export function insightsFilterFrom(query: Pick<URLSearchParams, "get" | "has">): InsightsFilter {
  const given = paramsFrom(query, ["since", "until", "agent", "tool"]);
  return query.has("since") ? given : { since: startOfLast(DEFAULT_DAYS), ...given };
}

export function insightsPath({ since = "", ...others }: InsightsFilter): string {
  return `/insights?${new URLSearchParams([["since", since], ...Object.entries(others).filter(([, value]) => value)])}`;
}
