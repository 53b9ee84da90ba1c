import { DECISIONS } from "@/lib/chap/decision";
import type { NamedTally } from "@/lib/insights/get-insights";
import { emptyTally, type Tally } from "@/lib/insights/tally";

const DAY_MS = 86_400_000;
const MAX_PERIODS = 45;

export interface Period {
  since: string;
  until: string;
  tally: Tally;
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** From the first day to the last with no gaps: single days if they fit a chart, and else whole weeks. */
export function periodsOf(days: readonly NamedTally[]): Period[] {
  const [first, last] = [days[0]?.name, days.at(-1)?.name];
  if (!first || !last) return [];
  const offsetOf = (day: string): number => (Date.parse(day) - Date.parse(first)) / DAY_MS;
  const span = offsetOf(last) + 1;
  const width = span <= MAX_PERIODS ? 1 : 7 * Math.ceil(span / 7 / MAX_PERIODS);

  const periods = Array.from({ length: Math.ceil(span / width) }, (_, i) => ({
    since: addDays(first, i * width),
    until: addDays(first, Math.min((i + 1) * width, span) - 1),
    tally: emptyTally(),
  }));
  for (const day of days) {
    const period = periods[Math.floor(offsetOf(day.name) / width)];
    if (period) for (const decision of DECISIONS) period.tally[decision] += day[decision];
  }
  return periods;
}
