import type { ReactNode } from "react";

interface TabsProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [Value, ReactNode])[];
  onChange(value: Value): void;
}

export function Tabs<Value extends string>({ label, value, options, onChange }: TabsProps<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className="inline-flex w-fit shrink-0 rounded-md bg-sunken p-0.5">
      {options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="h-7 rounded-[5px] px-2.5 font-medium text-muted aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs"
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}
