import { and, eq, isNotNull, ne } from "drizzle-orm";
import { z } from "zod";
import { PERSON_ROLES } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { members } from "@/lib/db/schema";
import { label, parseInput } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { Problem } from "@/lib/problem";
import { expel, isMember, manage } from "./manage";
import { announceAccessChange } from "./watch-access";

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
  const affected = await manage(ctx, [participant], async (draft, tx) => {
    await checkMayLoseRole(draft, tx, participant);
    return expel(draft, tx, ctx.actor.participant, participant);
  });
  announceAccessChange(ctx, affected);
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
