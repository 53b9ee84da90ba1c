import type { MouseEvent } from "react";

/** Changes the address without asking the server for a page. Next's hooks follow it. */
export function go(path: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", path);
}

/** An `onClick` for a link within the same page. It stays a real link, for opening in a new tab. */
export function followInPlace(event: MouseEvent<HTMLAnchorElement>): void {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  go(event.currentTarget.href);
}
