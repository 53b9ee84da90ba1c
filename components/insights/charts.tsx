import { type ComponentProps, createContext, type ReactNode, use } from "react";
import { Inline } from "@/components/call/revealed";
import { chainPath } from "@/components/chain/address";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";
import { DECISIONS, type Decision } from "@/lib/chap/decision";
import type { Counted, NamedTally } from "@/lib/insights/get-insights";
import { type Tally, totalOf } from "@/lib/insights/tally";
import { periodsOf } from "./periods";

export const OUTCOMES: Record<Decision, { name: string; fill: string }> = {
  approve: { name: "approved", fill: "bg-good/70" },
  edit: { name: "edited", fill: "bg-changed" },
  answer: { name: "answered", fill: "bg-muted/60" },
  deny: { name: "denied", fill: "bg-bad" },
};

/** What every figure on the page was counted under. */
export const CountedUnder = createContext<EntryFilterInput>({});

/** Leads to the very entries that a figure counts. */
export function Behind({ only, ...props }: ComponentProps<"a"> & { only: EntryFilterInput }): ReactNode {
  return <a {...props} href={chainPath({ ...use(CountedUnder), ...only })} />;
}

const wholePercent = new Intl.NumberFormat("en", { style: "percent" });
const finePercent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 2 });

export function percent(part: number, whole: number): string {
  const share = whole === 0 ? 0 : part / whole;
  // Rounding must not turn a few denials into none.
  const isNearEnd = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
  return (isNearEnd ? finePercent : wholePercent).format(share);
}

export function Legend({ tally }: { tally: Tally }): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-3 text-muted text-xs">
      {DECISIONS.filter((decision) => tally[decision] > 0).map((decision) => (
        <span key={decision} className="flex items-center gap-1.5">
          <span className={`size-2 rounded-xs ${OUTCOMES[decision].fill}`} /> {OUTCOMES[decision].name}
        </span>
      ))}
    </p>
  );
}

/** The parts of one bar, to be laid out by a flex parent. */
function Shares({
  subject,
  tally,
  only,
}: {
  subject: string;
  tally: Tally;
  only: EntryFilterInput;
}): ReactNode {
  return DECISIONS.filter((decision) => tally[decision] > 0).map((decision) => {
    const { name, fill } = OUTCOMES[decision];
    const text = `${subject}: ${tally[decision]} ${name}, ${percent(tally[decision], totalOf(tally))}`;
    return (
      <Behind
        key={decision}
        only={{ ...only, decision }}
        aria-label={text}
        title={text}
        className={`basis-0.5 rounded-xs hover:opacity-70 ${fill}`}
        style={{ flexGrow: tally[decision] }}
      />
    );
  });
}

const dayFormat = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

export function Timeline({ days, asShares }: { days: NamedTally[]; asShares: boolean }): ReactNode {
  const periods = periodsOf(days);
  const most = Math.max(...periods.map(({ tally }) => totalOf(tally)));
  const ends = new Set([periods[0]?.since, periods.at(-1)?.until]);
  return (
    <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1 text-muted text-xs">
      <p className="flex flex-col justify-between text-right tabular-nums">
        <span>{asShares ? "100%" : most.toLocaleString("en")}</span>
        <span>0</span>
      </p>
      <div className="flex h-44 items-end gap-0.5 border-b sm:gap-1">
        {periods.map(({ tally, ...period }) => (
          <div
            key={period.since}
            className="flex flex-1 flex-col-reverse gap-px"
            style={{ minHeight: `${asShares ? 100 : (100 * totalOf(tally)) / most}%` }}
          >
            <Shares subject={[...new Set(Object.values(period))].join(" to ")} tally={tally} only={period} />
          </div>
        ))}
      </div>
      <p className="col-start-2 flex justify-between">
        {[...ends].map((day) => day && <span key={day}>{dayFormat.format(new Date(day))}</span>)}
      </p>
    </div>
  );
}

const ROWS = "grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] content-start items-center gap-x-3 gap-y-2";

interface RowsProps<Row> {
  /** The filter that picks one row's entries. */
  facet: keyof EntryFilterInput;
  rows: readonly Row[];
  describe?(name: string): string;
}

/** How each agent's, or each tool's, calls were decided. */
export function ShareRows({ facet, rows, describe = String }: RowsProps<NamedTally>): ReactNode {
  return (
    <ul className={ROWS}>
      {rows.map(({ name, ...tally }) => (
        <li key={name} className="col-span-full grid grid-cols-subgrid items-center">
          <Behind only={{ [facet]: name }} className="truncate hover:underline">
            <Inline text={describe(name)} />
          </Behind>
          <span className="flex h-4 gap-px">
            <Shares subject={describe(name)} tally={tally} only={{ [facet]: name }} />
          </span>
          <span className="text-right text-muted tabular-nums">{totalOf(tally).toLocaleString("en")}</span>
        </li>
      ))}
    </ul>
  );
}

export function CountRows({ facet, rows, describe = String }: RowsProps<Counted>): ReactNode {
  const most = Math.max(0, ...rows.map((row) => row.count));
  if (most === 0) return <p className="text-muted">None in this period.</p>;
  return (
    <div className={ROWS}>
      {rows.map(({ name, count }) => (
        <Behind
          key={name}
          only={{ [facet]: name }}
          className="group col-span-full grid grid-cols-subgrid items-center"
        >
          <Inline text={describe(name)} className="truncate group-hover:underline" />
          <span className="h-4 rounded-xs bg-edge" style={{ width: `${(100 * count) / most}%` }} />
          <span className="text-right text-muted tabular-nums">{count.toLocaleString("en")}</span>
        </Behind>
      ))}
    </div>
  );
}
