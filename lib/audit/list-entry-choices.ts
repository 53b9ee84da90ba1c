import { sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { facets } from "@/lib/db/schema";

const MAX_CHOICES = 500;

export type EntryChoices = Record<"person" | "agent" | "tool" | "method", string[]>;

/** Every value that the explorer's filters could match, those of people who have left included. */
export async function listEntryChoices({ db, actor }: Context): Promise<EntryChoices> {
  requirePermission(actor.role, "readAll");
  // Hops from each value to the next in the index, where DISTINCT would read all of it.
  const valuesOf = async (name: keyof EntryChoices): Promise<string[]> => {
    const least = sql`select min(${facets[name]}) from ${facets} where ${facets.workspace} = ${actor.workspace}`;
    const rows = await db.execute<{ value: string }>(sql`
      with recursive hops(value) as (
        (${least})
        union all
        select (${least} and ${facets[name]} > hops.value) from hops where value is not null
      )
      select value from hops where value is not null limit ${MAX_CHOICES}`);
    return rows.map((row) => row.value);
  };
  const [person, agent, tool, method] = await Promise.all([
    valuesOf("person"),
    valuesOf("agent"),
    valuesOf("tool"),
    valuesOf("method"),
  ]);
  return { person, agent, tool, method };
}
