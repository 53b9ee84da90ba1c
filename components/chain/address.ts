import { paramsFrom, pathWith } from "@/components/ui/address";
import type { EntryFilterInput } from "@/lib/audit/entry-filter";

// The filters and the open entry live in the address, so that any view can be shared or reloaded.

// biome-ignore format: a list
const FILTER_NAMES = [
  "q", "since", "until", "person", "agent", "tool", "method", "tag", "intent", "decision", "by", "ran", "path", "wait", "before",
] as const satisfies (keyof EntryFilterInput)[];

export function entryFilterFrom(query: Pick<URLSearchParams, "get">): EntryFilterInput {
  return paramsFrom(query, FILTER_NAMES);
}

export function chainPath(filter: EntryFilterInput, entry?: number): string {
  return pathWith("/chain", { ...filter, entry: entry?.toString() });
}
