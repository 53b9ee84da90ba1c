import { getTableColumns } from "drizzle-orm";
import { memories } from "@/lib/db/schema";

const { terms: _terms, workspace: _workspace, ...columns } = getTableColumns(memories);

/** A memory's columns, less those that only the search needs. */
export const MEMORY = columns;
export type Memory = Pick<typeof memories.$inferSelect, keyof typeof MEMORY>;

/** Only the server makes these, so their first word is the one to trust about where a memory came from. */
export function citationOf({ origin, reviewId, seq, fingerprint }: Memory): string {
  return origin === "precedent" ? `precedent:${reviewId}:${seq}` : `${origin}:${fingerprint?.slice(0, 16)}`;
}

/** PowerContext's `AtomicMemoryRecord`. */
export function recordOf(memory: Memory): object {
  return {
    artifact: { family: "atomic-memory", artifact_id: citationOf(memory), revision: 1 },
    kind: memory.kind,
    text: memory.text,
    state: "active",
    state_version: 1,
    merged_into_id: null,
  };
}
