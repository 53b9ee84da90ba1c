import type { ComponentProps, ReactNode } from "react";

export function Field({
  label,
  className = "",
  children,
}: {
  label: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className={`grid min-w-0 content-start gap-1 ${className}`}>
      <span className="heading">{label}</span>
      {children}
    </label>
  );
}

export function ErrorText({ children }: { children?: ReactNode }): ReactNode {
  return children ? (
    <p role="alert" className="text-bad wrap-anywhere">
      {children}
    </p>
  ) : null;
}

interface SelectProps extends Omit<ComponentProps<"select">, "onChange"> {
  /** Each a value, or a value and what to call it. */
  options: readonly (string | readonly [value: string, text: string])[];
  onChange?(value: string): void;
}

export function Select({ options, onChange, className = "", ...props }: SelectProps): ReactNode {
  return (
    <select
      className={`control px-1.5 ${className}`}
      onChange={(event) => onChange?.(event.target.value)}
      {...props}
    >
      {options.map((option) => {
        const [value, text] = typeof option === "string" ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {text}
          </option>
        );
      })}
    </select>
  );
}
