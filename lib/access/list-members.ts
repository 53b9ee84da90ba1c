import { and, asc, eq, ne, sql } from "drizzle-orm";
import type { PersonRole } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { members } from "@/lib/db/schema";
import { requirePermission } from "./permissions";

export interface Person {
  participant: string;
  name: string;
  role: PersonRole;
  /** They have yet to take up their invitation. */
  invited: boolean;
}

export async function listPeople({ db, actor }: Context): Promise<Person[]> {
  requirePermission(actor.role, "readAll");
  return db
    .select({
      participant: members.participant,
      name: members.name,
      role: sql<PersonRole>`${members.role}`,
      invited: sql<boolean>`${members.userId} is null`,
    })
    .from(members)
    .where(and(eq(members.workspace, actor.workspace), ne(members.role, "agent")))
    .orderBy(asc(members.name));
}
