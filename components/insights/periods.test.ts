import { expect, test } from "vitest";
import { totalOf } from "@/lib/insights/tally";
import { addDays, periodsOf } from "./periods";

const on = (name, approve = 1) => ({ name, approve, edit: 0, answer: 0, deny: 1 });

test("a day with no decision keeps its place", () => {
  const periods = periodsOf([on("2027-02-27"), on("2027-03-01", 4)]);
  expect(periods.map(({ since, until, tally }) => [since, until, totalOf(tally)])).toEqual([
    ["2027-02-27", "2027-02-27", 2],
    ["2027-02-28", "2027-02-28", 0],
    ["2027-03-01", "2027-03-01", 5],
  ]);
});

test.each([46, 315, 316, 3000])("%i days fit a chart, each counted in the period that names it", (span) => {
  const days = Array.from({ length: span }, (_, i) => on(addDays("2027-01-01", i)));
  const periods = periodsOf(days);
  expect(periods.length).toBeLessThanOrEqual(45);
  expect(periods.at(-1).until).toBe(days.at(-1).name);
  for (const { since, until, tally } of periods)
    expect(tally.deny).toBe(days.filter(({ name }) => name >= since && name <= until).length);
});
