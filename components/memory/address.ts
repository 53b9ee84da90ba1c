import { paramsFrom } from "@/components/ui/address";
import type { MemoryFilters } from "@/lib/memory/list-memories";

export function memoryFiltersFrom(query: Pick<URLSearchParams, "get">): MemoryFilters {
  return paramsFrom(query, ["view", "q", "agent", "scope", "origin"]);
}
