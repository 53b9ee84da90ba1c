import { Keyboard, Layers, ListFilter } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useData } from "@/components/data/queries";
import { go } from "@/components/ui/address";
import { Button, IconButton } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Tabs } from "@/components/ui/tabs";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { nameOf } from "@/lib/chap/envelope";
import { RISKS } from "@/lib/chap/quorum";
import { STATUSES } from "@/lib/chap/task";
import type { QueueFilters } from "@/lib/reviews/list-queue";
import { spellOut } from "@/lib/text/reveal";
import { reviewsPath } from "./address";

const TYPING_PAUSE_MS = 200;

interface FiltersProps {
  filters: QueueFilters;
  onBulk?: () => void;
  onHelp(): void;
}

export function Filters({ filters, onBulk, onHelp }: FiltersProps): ReactNode {
  const { view = "pending", q = "", ...narrowing } = filters;
  const [expanded, setExpanded] = useState(Object.keys(narrowing).length > 0);
  const search = useRef<HTMLInputElement>(null);
  const pause = useRef<number>(undefined);

  // The open call may not be in the new list, so a change of filters starts from the top.
  const change = (changes: QueueFilters): void =>
    go(reviewsPath(undefined, { ...filters, ...changes }), { replace: "q" in changes });
  const showView = (next: string): void =>
    change({ view: next === "history" ? next : "", status: "", order: "" });

  useEffect(() => {
    if (search.current && search.current !== document.activeElement) search.current.value = q;
  }, [q]);
  useEffect(() => () => clearTimeout(pause.current), []);
  useShortcuts({
    "/": () => search.current?.focus(),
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
      <input
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search tools and arguments"
        className="control"
        defaultValue={q}
        onChange={({ target }) => {
          clearTimeout(pause.current);
          pause.current = window.setTimeout(() => change({ q: target.value }), TYPING_PAUSE_MS);
        }}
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

type Option = readonly [value: string, text: string];

const AGES: Option[] = [
  ["5", "Over 5 minutes"],
  ["60", "Over an hour"],
  ["1440", "Over a day"],
];

function Choices({
  filters,
  onChange,
}: {
  filters: QueueFilters;
  onChange(changes: QueueFilters): void;
}): ReactNode {
  const { tools = [], agents = [] } = useData("filterChoices").data ?? {};
  const isHistory = filters.view === "history";

  const choice = (name: keyof QueueFilters, label: string, any: string, options: Option[]): ReactNode => {
    const value = filters[name] ?? "";
    const fromAddress: Option[] =
      value && !options.some(([known]) => known === value) ? [[value, spellOut(value)]] : [];
    return (
      <Select
        aria-label={label}
        value={value}
        options={[["", any], ...options, ...fromAddress]}
        onChange={(next) => onChange({ [name]: next })}
      />
    );
  };

  return (
    <div className="grid grid-cols-2 gap-2">
      {choice(
        "tool",
        "Tool",
        "Any tool",
        tools.map((tool) => [tool, spellOut(tool)]),
      )}
      {choice(
        "agent",
        "Agent",
        "Any agent",
        agents.map((agent) => [agent, nameOf(agent)]),
      )}
      {choice(
        "risk",
        "Risk",
        "Any risk",
        RISKS.map((risk) => [risk, `${risk} risk`]),
      )}
      {choice("age", "Age", "Any age", AGES)}
      {isHistory
        ? choice(
            "status",
            "Outcome",
            "Any outcome",
            STATUSES.slice(1).map((status) => [status, status]),
          )
        : choice("order", "Order", "Oldest first", [["newest", "Newest first"]])}
      <Button variant="quiet" onClick={() => go(reviewsPath(undefined, { view: filters.view }))}>
        Clear
      </Button>
    </div>
  );
}
