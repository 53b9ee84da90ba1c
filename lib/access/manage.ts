import { and, eq, type SQL } from "drizzle-orm";
import type { Role } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { keys, members } from "@/lib/db/schema";
import type { Draft } from "@/lib/ledger/draft";
import { requirePermission } from "./permissions";

/** The actor's role under the chain's lock. It may have changed since they were authenticated. */
export function currentRole({ actor }: Context, draft: Draft): Context["actor"]["role"] | undefined {
  return actor.role === "operator" ? actor.role : draft.roleOf(actor.participant);
}

/** Runs a change that only an admin or the operator may make, looking up `participants` for it. */
export function manage<T>(
  ctx: Context,
  participants: string[],
  change: (draft: Draft, tx: Queryable) => Promise<T>,
): Promise<T> {
  requirePermission(ctx.actor.role, "manage");
  return ctx.ledger.transact(ctx.actor, { participants }, (draft, tx) => {
    requirePermission(currentRole(ctx, draft), "manage");
    return change(draft, tx);
  });
}

/** Adds a member: to the table, and to the chain, where joining grants nothing and the role comes apart. */
export async function enrol(
  draft: Draft,
  tx: Queryable,
  by: string,
  member: Omit<typeof members.$inferInsert, "workspace"> & { role: Role },
): Promise<void> {
  const { participant, role, name } = member;
  const type = participant.slice(0, participant.indexOf(":"));
  await tx.insert(members).values({ ...member, workspace: draft.workspace.id });
  draft.append("participant.join", participant, { type, display_name: name });
  draft.append("countersign.set_role", by, { participant, role });
}

/** Returns the ids of the keys. */
export async function revokeKeysOf(
  draft: Draft,
  tx: Queryable,
  by: string,
  participant: string,
): Promise<string[]> {
  const revoked = await tx
    .delete(keys)
    .where(and(eq(keys.workspace, draft.workspace.id), eq(keys.participant, participant)))
    .returning({ key_id: keys.id, participant: keys.participant });
  for (const key of revoked) draft.append("countersign.revoke_key", by, key);
  return revoked.map((key) => key.key_id);
}

/** Removes a member with their keys. Returns the ids of the keys and the account that lose access. */
export async function expel(draft: Draft, tx: Queryable, by: string, participant: string): Promise<string[]> {
  const keyIds = await revokeKeysOf(draft, tx, by, participant);
  const [member] = await tx.delete(members).where(isMember(draft, participant)).returning();
  if (member) draft.append("countersign.remove_member", by, { participant });
  return member?.userId ? [...keyIds, member.userId] : keyIds;
}

export function isMember(draft: Draft, participant: string): SQL | undefined {
  return and(eq(members.workspace, draft.workspace.id), eq(members.participant, participant));
}
