import { eq } from "drizzle-orm";
import { may, requirePermission } from "@/lib/access/permissions";
import { digestOf } from "@/lib/chap/link";
import { encodeNumbers } from "@/lib/chap/numbers";
import type { Rule } from "@/lib/chap/policy";
import type { Context } from "@/lib/context";
import { workspaces } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";

export interface Policy {
  rules: Rule[];
  digest: string;
}

export function policyOf(rules: Rule[]): Policy {
  return { rules, digest: digestOf(encodeNumbers({ rules })) };
}

/** Agents may not read the rules: they would learn how to stay just under them. */
export async function getPolicy({ db, actor }: Context): Promise<Policy> {
  if (!may(actor.role, "manage")) requirePermission(actor.role, "readAll");
  const [row] = await db
    .select({ rules: workspaces.rules })
    .from(workspaces)
    .where(eq(workspaces.id, actor.workspace));
  if (!row) throw new Problem("not_found", "There is no such workspace.");
  return policyOf(row.rules);
}
