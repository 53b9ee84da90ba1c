import { and, eq, gte, isNotNull, sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { facets, summaries } from "@/lib/db/schema";
import { readSummarised, summariesOf } from "./summaries/blocks";

const MAX_CHOICES = 500;

export type EntryChoices = Record<"person" | "agent" | "tool" | "method", string[]>;

/** Every value that the explorer's filters could match, those of people who have left included. */
export async function listEntryChoices({ db, actor: { workspace, role } }: Context): Promise<EntryChoices> {
  requirePermission(role, "readAll");
  const end = await readSummarised(db, workspace);
  const valuesOf = async (name: keyof EntryChoices): Promise<string[]> => {
    const latest = db
      .select({ key: sql<string>`${facets[name]}` })
      .from(facets)
      .where(and(eq(facets.workspace, workspace), gte(facets.seq, end), isNotNull(facets[name])));
    const rows = await db
      .select({ key: summaries.key })
      .from(summaries)
      .where(and(summariesOf(workspace, { from: 0, to: end }), eq(summaries.kind, name)))
      .union(latest)
      .orderBy(sql`key`)
      .limit(MAX_CHOICES);
    return rows.map((row) => row.key);
  };
  const [person, agent, tool, method] = await Promise.all([
    valuesOf("person"),
    valuesOf("agent"),
    valuesOf("tool"),
    valuesOf("method"),
  ]);
  return { person, agent, tool, method };
}
