import { and, desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { ANY_TERM } from "@/lib/db/memories";
import { EVERY_AGENT, memories, termCounts } from "@/lib/db/schema";
import { label, parseInput, scopeName, wholeNumber } from "@/lib/input";
import { IN_USE, rankMemories, withinReach } from "./rank";
import { MEMORY, type Memory } from "./record";

const PAGE = 40;

const VIEWS = {
  "in-use": IN_USE,
  shared: and(IN_USE, eq(memories.shared, true)),
  retired: eq(memories.retired, true),
};

/** The same names as in the page's address. */
const memoryFilters = z.object({
  view: z.enum(["in-use", "shared", "retired"]).default("in-use"),
  q: z.string().trim().max(500).optional(),
  agent: label(300).optional(),
  scope: scopeName.optional(),
  origin: z.enum(["precedent", "note", "run"]).optional(),
  cursor: wholeNumber.optional(),
});

export type MemoryFilters = { [Name in Exclude<keyof z.input<typeof memoryFilters>, "cursor">]?: string };

/** The newest first; or for a search, one page of the best matches. */
export async function listMemories(
  { db, actor: { workspace, role } }: Context,
  input: MemoryFilters & { cursor?: number },
): Promise<{ items: Memory[]; next: number | null }> {
  requirePermission(role, "readAll");
  const { view, q, agent, scope, origin, cursor } = parseInput(memoryFilters, input);
  const where = and(
    VIEWS[view],
    origin && eq(memories.origin, origin),
    agent ? eq(memories.agent, agent) : undefined,
  );
  if (q) {
    const hits = await rankMemories(db, {
      workspace,
      scope,
      agent,
      query: q,
      limit: PAGE,
      where,
      keepRepeats: true,
    });
    return { items: hits.map((hit) => hit.memory), next: null };
  }

  const rows = await db
    .select(MEMORY)
    .from(memories)
    .where(
      and(
        withinReach({ workspace, scope }),
        where,
        cursor === undefined ? undefined : lt(memories.id, cursor),
      ),
    )
    .orderBy(desc(memories.id))
    .limit(PAGE + 1);
  const items = rows.slice(0, PAGE);
  return { items, next: rows.length > PAGE ? (items.at(-1)?.id ?? null) : null };
}

/** The agents and scopes that have memories, those with the most first. */
export async function listMemoryChoices({
  db,
  actor,
}: Context): Promise<{ agents: string[]; scopes: string[] }> {
  requirePermission(actor.role, "readAll");
  const shelves = await db
    .select({ agent: termCounts.agent, scope: termCounts.scope })
    .from(termCounts)
    .where(and(eq(termCounts.workspace, actor.workspace), eq(termCounts.term, ANY_TERM)))
    .orderBy(desc(termCounts.count))
    .limit(1000);
  return {
    agents: [...new Set(shelves.map(({ agent }) => agent))].filter((agent) => agent !== EVERY_AGENT),
    scopes: [...new Set(shelves.map(({ scope }) => scope))],
  };
}
