import { and, eq, gt, type SQL } from "drizzle-orm";
import { z } from "zod";
import { nameOf, type Role } from "@/lib/chap/envelope";
import type { Services, Visitor } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { members } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { type Account, createAccount, findAccount } from "./accounts";
import { checkPassword, chosenLogin, holdPassword, requirePasswords } from "./passwords";
import { type NewSession, openSession } from "./sessions";
import { hashToken } from "./tokens";

export interface Invitation {
  token: string;
  workspace: string;
  participant: string;
  email: string;
  name: string;
  role: Role;
  byOperator: boolean;
  hasAccount: boolean;
}

const SPENT = "This invitation has expired, or has already been used.";

export async function findInvitation({ db }: Services, token: string): Promise<Invitation | undefined> {
  const [member] = await db.select().from(members).where(invitedWith(token));
  if (!member) return undefined;
  const { workspace, participant, name, role, invitedByOperator: byOperator } = member;
  const email = nameOf(participant);
  const hasAccount = !!(await findAccount(db, email));
  return { token, workspace, participant, email, name, role, byOperator, hasAccount };
}

/** A newcomer chooses a password. Someone with an account gives theirs: an invitation never resets one. */
export async function acceptInvitation(visitor: Visitor, input: unknown): Promise<NewSession> {
  requirePasswords(visitor);
  const { token, password } = parseInput(z.object({ token: z.string(), password: z.string() }), input);
  const invitation = await findInvitation(visitor, token);
  if (!invitation) throw new Problem("not_found", SPENT);
  const { email, name, byOperator: vouched } = invitation;

  if (invitation.hasAccount) {
    const checked = await checkPassword(visitor, { email, password });
    return takeUp(visitor, invitation, (tx) => holdPassword(tx, checked));
  }
  const login = await chosenLogin(visitor, input);
  return takeUp(visitor, invitation, (tx) => createAccount(tx, { email, name, vouched }, login));
}

/** Spends the invitation on the account that `identify` gives, and signs that account in. */
export function takeUp(
  { ledger }: Services,
  { token, workspace, participant }: Invitation,
  identify: (tx: Queryable) => Promise<Account>,
): Promise<NewSession> {
  return ledger.transact({ workspace, participant, credential: "invitation" }, {}, async (draft, tx) => {
    const account = await identify(tx);
    const { count } = await tx
      .update(members)
      .set({ userId: account.id, invitationHash: null, invitationExpiresAt: null })
      .where(invitedWith(token));
    if (count === 0) throw new Problem("not_found", SPENT);
    draft.append("countersign.accept_invitation", participant, {});
    return { ...(await openSession(tx, account)), workspace };
  });
}

function invitedWith(token: string): SQL | undefined {
  return and(
    eq(members.invitationHash, hashToken(token)),
    gt(members.invitationExpiresAt, new Date().toISOString()),
  );
}
