import { and, eq, gt, type SQL } from "drizzle-orm";
import { z } from "zod";
import { nameOf, type Role } from "@/lib/chap/envelope";
import type { Services } from "@/lib/context";
import { members } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { createAccount, findAccount, hashPassword, newPassword, signIn } from "./accounts";
import { hashToken } from "./tokens";

export interface Invitation {
  workspace: string;
  participant: string;
  email: string;
  name: string;
  role: Role;
  byOperator: boolean;
  hasAccount: boolean;
}

export async function findInvitation({ db }: Services, token: string): Promise<Invitation | undefined> {
  const [member] = await db.select().from(members).where(invitedWith(token));
  if (!member) return undefined;
  const { workspace, participant, name, role, invitedByOperator: byOperator } = member;
  const email = nameOf(participant);
  return {
    workspace,
    participant,
    email,
    name,
    role,
    byOperator,
    hasAccount: !!(await findAccount(db, email)),
  };
}

/** A newcomer chooses a password. Someone with an account gives theirs: a link never resets one. */
export async function acceptInvitation(services: Services, input: unknown): Promise<Invitation> {
  const { token, password } = parseInput(z.object({ token: z.string(), password: newPassword }), input);
  const spent = new Problem("not_found", "This invitation has expired, or has already been used.");
  const invitation = await findInvitation(services, token);
  if (!invitation) throw spent;
  const { workspace, participant, email, name } = invitation;
  const account = invitation.hasAccount
    ? await signIn(services, { email, password })
    : { email, name, passwordHash: await hashPassword(password), vouched: invitation.byOperator };

  await services.ledger.transact(
    { workspace, participant, credential: "invitation" },
    {},
    async (draft, tx) => {
      const userId = "userId" in account ? account.userId : await createAccount(tx, account);
      const { count } = await tx
        .update(members)
        .set({ userId, invitationHash: null, invitationExpiresAt: null })
        .where(invitedWith(token));
      if (count === 0) throw spent;
      draft.append("countersign.accept_invitation", participant, {});
    },
  );
  return invitation;
}

function invitedWith(token: string): SQL | undefined {
  return and(
    eq(members.invitationHash, hashToken(token)),
    gt(members.invitationExpiresAt, new Date().toISOString()),
  );
}
