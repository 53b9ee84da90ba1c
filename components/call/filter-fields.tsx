import type { ReactNode } from "react";
import { Select } from "@/components/ui/field";
import { showUnlessTyping } from "@/components/ui/form";
import { spellOut } from "@/lib/text/reveal";

interface FilterSelectProps {
  label: string;
  /** What to call the lack of a choice. */
  any?: string;
  value: string | undefined;
  values: readonly string[] | undefined;
  describe?(value: string): string;
  onChange(value: string): void;
}

/** One filter of a list. A value from the address is shown even if it is not among those offered. */
export function FilterSelect({
  label,
  any = `Any ${label.toLowerCase()}`,
  value = "",
  values = [],
  describe = String,
  onChange,
}: FilterSelectProps): ReactNode {
  const offered = [...new Set([...values, value])].filter(Boolean);
  const options = offered.map((each) => [each, spellOut(describe(each))] as const);
  return <Select aria-label={label} value={value} options={[["", any], ...options]} onChange={onChange} />;
}

type Days = { since?: string; until?: string };

export function DayFields({ onChange, ...days }: Days & { onChange(days: Days): void }): ReactNode {
  return (["since", "until"] as const).map((name) => (
    <label key={name} className="control flex items-center gap-1.5 py-0!" title="A day in UTC, included">
      <span className="text-muted capitalize">{name}</span>
      <input
        type="date"
        max="9999-12-31"
        className="min-w-0 flex-1"
        defaultValue={days[name]}
        ref={showUnlessTyping(days[name] ?? "")}
        onChange={({ target }) => onChange({ [name]: target.value })}
      />
    </label>
  ));
}
