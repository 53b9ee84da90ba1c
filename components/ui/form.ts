import type { ComponentProps } from "react";

/**
 * Props for a form whose named fields go to `handle`, and stay filled in. Until the page's scripts have
 * loaded, the "dialog" method sends nothing, where the default would put a password in the address.
 */
export function submitting(handle: (fields: Record<string, string>) => void): ComponentProps<"form"> {
  return {
    method: "dialog",
    onSubmit(event) {
      event.preventDefault();
      handle(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
    },
  };
}

/** A `ref` for a field whose value comes back late, through the address, and must not undo later keystrokes. */
export function showUnlessTyping(value: string): (field: HTMLInputElement | null) => void {
  return (field) => {
    if (field && field !== document.activeElement) field.value = value;
  };
}
