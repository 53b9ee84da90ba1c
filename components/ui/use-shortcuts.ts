import { useEffectEvent, useLayoutEffect } from "react";

/** Keys as `KeyboardEvent.key` names them, with "Mod+" for Ctrl or ⌘. */
export type Shortcuts = Record<string, ((event: KeyboardEvent) => void) | false | undefined>;

export function isTyping({ target }: KeyboardEvent): boolean {
  const fields = "input:not([type=checkbox]), textarea, select, [contenteditable]";
  return target instanceof Element && target.closest(fields) !== null;
}

/** Page-wide keys. Plain ones are off while someone types, and all are off under a dialog. */
export function useShortcuts(shortcuts: Shortcuts, { repeat = false } = {}): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    const modified = event.ctrlKey || event.metaKey;
    const handler = shortcuts[modified ? `Mod+${event.key}` : event.key];
    if (!handler || (isTyping(event) && !modified && event.key !== "Escape")) return;
    event.preventDefault();
    if (repeat || !event.repeat) handler(event);
  });

  // A plain effect is undone after the paint, and until then a key would act on what has left the screen.
  useLayoutEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
