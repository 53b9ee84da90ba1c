import { Keyboard, Layers, ListFilter } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FilterSelect } from "@/components/call/filter-fields";
import { useData } from "@/components/data/queries";
import { go } from "@/components/ui/address";
import { Button, IconButton } from "@/components/ui/button";
import { SearchField } from "@/components/ui/search-field";
import { Tabs } from "@/components/ui/tabs";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { nameOf } from "@/lib/chap/envelope";
import { RISKS } from "@/lib/chap/quorum";
import { STATUSES } from "@/lib/chap/task";
import type { QueueFilters } from "@/lib/reviews/list-queue";
import { currentFilters, reviewsPath } from "./address";

interface FiltersProps {
  filters: QueueFilters;
  onBulk?: () => void;
  onHelp(): void;
}

export function Filters({ filters, onBulk, onHelp }: FiltersProps): ReactNode {
  const { view = "pending", q = "", ...narrowing } = filters;
  const [expanded, setExpanded] = useState(Object.keys(narrowing).length > 0);

  // The open call may not be in the new list, so a change of filters starts from the top.
  const change = (changes: QueueFilters): void =>
    go(reviewsPath(undefined, { ...currentFilters(), ...changes }), { replace: "q" in changes });
  const showView = (next: string): void =>
    change({ view: next === "history" ? next : "", status: "", order: "" });

  useShortcuts({
    f: () => setExpanded(!expanded),
    h: () => showView(view === "history" ? "pending" : "history"),
    Escape: () => (document.activeElement as HTMLElement | null)?.blur(),
  });

  return (
    <search className="grid grid-cols-1 gap-2 border-b p-2.5">
      <div className="flex items-center">
        <Tabs
          label="View"
          value={view}
          onChange={showView}
          options={[
            ["pending", "Waiting"],
            ["history", "History"],
          ]}
        />
        <span className="flex-1" />
        {onBulk && <IconButton icon={Layers} label="Decide in bulk" onClick={onBulk} />}
        <IconButton
          icon={ListFilter}
          label="Filters"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        />
        <IconButton icon={Keyboard} label="Keyboard shortcuts" className="max-lg:hidden" onClick={onHelp} />
      </div>
      <SearchField
        placeholder="Search tools and arguments"
        value={q}
        onSearch={(text) => change({ q: text })}
      />
      {expanded && <Choices filters={filters} onChange={change} />}
      {!expanded && Object.keys(narrowing).length > 0 && (
        <Button variant="quiet" onClick={() => setExpanded(true)}>
          Filtered by {Object.keys(narrowing).join(", ")}
        </Button>
      )}
    </search>
  );
}

const AGES: Record<string, string> = { 5: "5 minutes", 60: "an hour", 1440: "a day" };

function Choices({
  filters,
  onChange,
}: {
  filters: QueueFilters;
  onChange(changes: QueueFilters): void;
}): ReactNode {
  const { tools, agents } = useData("filterChoices").data ?? {};
  const filter = (name: keyof QueueFilters) => ({
    value: filters[name],
    onChange: (value: string) => onChange({ [name]: value }),
  });

  return (
    <div className="grid grid-cols-2 gap-2">
      <FilterSelect label="Tool" values={tools} {...filter("tool")} />
      <FilterSelect label="Agent" values={agents} describe={nameOf} {...filter("agent")} />
      <FilterSelect label="Risk" values={RISKS} describe={(risk) => `${risk} risk`} {...filter("risk")} />
      <FilterSelect
        label="Age"
        values={Object.keys(AGES)}
        describe={(age) => `Over ${AGES[age] ?? `${age} minutes`}`}
        {...filter("age")}
      />
      {filters.view === "history" ? (
        <FilterSelect label="Outcome" values={STATUSES.slice(1)} {...filter("status")} />
      ) : (
        <FilterSelect
          label="Order"
          any="Oldest first"
          values={["newest"]}
          describe={(order) => `${order} first`}
          {...filter("order")}
        />
      )}
      <Button variant="quiet" onClick={() => go(reviewsPath(undefined, { view: filters.view }))}>
        Clear
      </Button>
    </div>
  );
}
