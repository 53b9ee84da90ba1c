import type { Call } from "@/lib/chap/envelope";
import { childrenOf, type Json } from "@/lib/json/value";
import { findMarks, type Mark } from "./reveal";

export interface Disguise {
  kind: Mark["kind"];
  /** The arguments that it was found in, or "the tool's name". */
  places: string[];
}

/** What `findMarks` finds anywhere in a call: in its values, its keys or the name of its tool. */
export function findDisguises({ tool, args, result }: Omit<Call, "tool_call_id">): Disguise[] {
  const found = new Map<Disguise["kind"], Set<string>>();
  const scan = (value: Json, place: string): void => {
    for (const { kind } of typeof value === "string" ? findMarks(value) : []) {
      found.set(kind, (found.get(kind) ?? new Set<string>()).add(place));
    }
    for (const child of childrenOf(value)) for (const part of child) scan(part, place);
  };

  scan(tool, "the tool's name");
  for (const [name, value] of Object.entries(args)) scan([name, value], name);
  scan(result ?? null, "the result");
  return [...found].map(([kind, places]) => ({ kind, places: [...places] }));
}
