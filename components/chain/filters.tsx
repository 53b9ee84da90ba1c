import { X } from "lucide-react";
import type { ReactNode } from "react";
import { DayFields, FilterSelect } from "@/components/call/filter-fields";
import { Inline } from "@/components/call/revealed";
import { useData } from "@/components/data/queries";
import { followInPlace, go } from "@/components/ui/address";
import { Button, buttonClass } from "@/components/ui/button";
import { SearchField } from "@/components/ui/search-field";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";
import { DECISIONS, INTENTS } from "@/lib/chap/decision";
import { nameOf } from "@/lib/chap/envelope";
import { chainPath } from "./address";

const PRESETS: [name: string, filter: EntryFilterInput][] = [
  ["All", {}],
  ["Edited", { decision: "edit" }],
  ["Changed intent", { intent: "changed" }],
  ["Denied", { decision: "deny" }],
  ["Decided by a rule", { by: "rule" }],
  ["Ran differently", { ran: "differed" }],
  ["Rule changes", { method: "countersign.set_policy" }],
  ["Refused attempts", { method: "countersign.refused" }],
];

/** Filters that come with a preset or a link from the insights, and have no field of their own. */
const CHIPS = {
  by: "Decided by a",
  ran: "Run",
  path: "Edited",
  wait: "Waited",
  before: "Before entry",
} as const;

export function Presets({ filter }: { filter: EntryFilterInput }): ReactNode {
  return (
    <nav aria-label="Presets" className="flex gap-0.5 overflow-x-auto">
      {PRESETS.map(([name, preset]) => (
        <a
          key={name}
          href={chainPath(preset)}
          onClick={followInPlace}
          aria-current={chainPath(preset) === chainPath(filter)}
          className={`${buttonClass("quiet")} -outline-offset-2 aria-[current=true]:border-line aria-[current=true]:bg-surface aria-[current=true]:text-ink`}
        >
          {name}
        </a>
      ))}
    </nav>
  );
}

export function Filters({ filter }: { filter: EntryFilterInput }): ReactNode {
  const choices = useData("entryChoices").data;
  const tags = useData("tags").data;
  const change = (changes: EntryFilterInput): void =>
    go(chainPath({ ...filter, ...changes }), { replace: "q" in changes });
  const field = (name: keyof EntryFilterInput) => ({
    value: filter[name],
    onChange: (value: string) => change({ [name]: value }),
  });
  const chips = (Object.keys(CHIPS) as (keyof typeof CHIPS)[]).filter((name) => filter[name]);

  return (
    <search className="grid grid-cols-2 gap-2 sm:grid-cols-3 lg:grid-cols-5">
      <SearchField
        placeholder="Search the entries' text"
        value={filter.q ?? ""}
        onSearch={(q) => change({ q })}
      />
      <FilterSelect label="Person" values={choices?.person} describe={nameOf} {...field("person")} />
      <FilterSelect label="Agent" values={choices?.agent} describe={nameOf} {...field("agent")} />
      <FilterSelect label="Tool" values={choices?.tool} {...field("tool")} />
      <FilterSelect label="Method" values={choices?.method} {...field("method")} />
      <DayFields since={filter.since} until={filter.until} onChange={change} />
      <FilterSelect label="Decision" values={DECISIONS} {...field("decision")} />
      <FilterSelect label="Tag" values={tags} describe={(tag) => `#${tag}`} {...field("tag")} />
      <FilterSelect
        label="Intent"
        values={INTENTS}
        describe={(each) => `intent ${each}`}
        {...field("intent")}
      />
      {chips.length > 0 && (
        <div className="col-span-full flex flex-wrap gap-2">
          {chips.map((name) => (
            <Button
              key={name}
              title="Remove this filter"
              className="max-w-full"
              onClick={() => change({ [name]: "" })}
            >
              <Inline text={`${CHIPS[name]} ${filter[name]}`} className="truncate" /> <X />
            </Button>
          ))}
        </div>
      )}
    </search>
  );
}
