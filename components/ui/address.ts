import type { MouseEvent } from "react";

/** Changes the address without asking the server for a page. Next's hooks follow it. */
export function go(path: string, { replace = false } = {}): void {
  // Next would drop a page that is on its way, as when a call arrives just after a click on Settings.
  if (document.querySelector("[data-leaving]")) return;
  history[replace ? "replaceState" : "pushState"](null, "", path);
}

/** An `onClick` for a link within the same page. It stays a real link, for opening in a new tab. */
export function followInPlace(event: MouseEvent<HTMLAnchorElement>): void {
  if (event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  go(event.currentTarget.href);
}

type Params<Name extends string> = { [Each in Name]?: string };

/** The named parameters that the address gives a value. */
export function paramsFrom<Name extends string>(
  query: Pick<URLSearchParams, "get">,
  names: readonly Name[],
): Params<Name> {
  return Object.fromEntries(names.map((name) => [name, query.get(name)]).filter(([, value]) => value));
}

export function pathWith(path: string, params: Record<string, string | undefined>): string {
  const given = Object.entries(params).filter((param): param is [string, string] => Boolean(param[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
