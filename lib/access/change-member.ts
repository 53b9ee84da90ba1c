import { and, eq, isNotNull, ne, type SQL } from "drizzle-orm";
import { z } from "zod";
import { PERSON_ROLES } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { keys, members } from "@/lib/db/schema";
import { label, parseInput } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { Problem } from "@/lib/problem";
import { manage } from "./manage";

const memberInput = z.object({ participant: label(300) });

export async function setRole(ctx: Context, input: unknown): Promise<void> {
  const { participant, role } = parseInput(memberInput.extend({ role: z.enum(PERSON_ROLES) }), input);
  await manage(ctx, [participant], async (draft, tx) => {
    if (draft.roleOf(participant) === role) return;
    await checkMayLoseRole(draft, tx, participant);
    await tx.update(members).set({ role }).where(isMember(draft, participant));
    draft.append("countersign.set_role", ctx.actor.participant, { participant, role });
  });
}

/** Their keys and any open invitation go with them. Their account and their past decisions stay. */
export async function removeMember(ctx: Context, input: unknown): Promise<void> {
  const { participant } = parseInput(memberInput, input);
  await manage(ctx, [participant], async (draft, tx) => {
    await checkMayLoseRole(draft, tx, participant);
    const revoked = await tx
      .delete(keys)
      .where(and(eq(keys.workspace, draft.workspace.id), eq(keys.participant, participant)))
      .returning({ key_id: keys.id, participant: keys.participant });
    for (const key of revoked) draft.append("countersign.revoke_key", ctx.actor.participant, key);
    await tx.delete(members).where(isMember(draft, participant));
    draft.append("countersign.remove_member", ctx.actor.participant, { participant });
  });
}

async function checkMayLoseRole(draft: Draft, tx: Queryable, participant: string): Promise<void> {
  const role = draft.roleOf(participant);
  if (!role || role === "agent") throw new Problem("not_found", "There is no such person in this workspace.");
  if (role !== "admin") return;
  const otherAdmins = await tx.$count(
    members,
    and(
      eq(members.workspace, draft.workspace.id),
      eq(members.role, "admin"),
      ne(members.participant, participant),
      isNotNull(members.userId),
    ),
  );
  if (otherAdmins === 0)
    throw new Problem("last_admin", "A workspace needs an admin. Appoint another first.");
}

function isMember(draft: Draft, participant: string): SQL | undefined {
  return and(eq(members.workspace, draft.workspace.id), eq(members.participant, participant));
}
