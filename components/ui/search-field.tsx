import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { showUnlessTyping } from "./form";
import { useShortcuts } from "./use-shortcuts";

const TYPING_PAUSE_MS = 200;

interface SearchFieldProps extends Pick<ComponentProps<"input">, "placeholder"> {
  value: string;
  onSearch(text: string): void;
}

/** Reports its text at each pause in the typing. The slash key leads to it. */
export function SearchField({ value, onSearch, placeholder }: SearchFieldProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const pause = useRef<number>(undefined);

  useEffect(() => showUnlessTyping(value)(field.current), [value]);
  useEffect(() => () => clearTimeout(pause.current), []);
  useShortcuts({ "/": () => field.current?.focus() });

  return (
    <input
      ref={field}
      type="search"
      aria-label="Search"
      placeholder={placeholder}
      className="control"
      defaultValue={value}
      onChange={({ target }) => {
        clearTimeout(pause.current);
        pause.current = window.setTimeout(() => onSearch(target.value), TYPING_PAUSE_MS);
      }}
    />
  );
}
