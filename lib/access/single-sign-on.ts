// Which account an identity may sign in to.
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import type { Services, Visitor } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { accounts, users } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { findInvitation, type Invitation, takeUp } from "./accept-invitation";
import {
  type Account,
  addLogin,
  createAccount,
  email,
  findAccount,
  lockAccount,
  replaceLogins,
} from "./accounts";
import type { Identity } from "./oidc";
import { checkPassword, holdPassword } from "./passwords";
import { type NewSession, openSession } from "./sessions";
import { leaveEveryWorkspace, vouchFor } from "./vouch";

const signOnInput = z.object({
  next: z.string().max(2000).optional(),
  /** An invitation's. */
  token: z.string().max(100).optional(),
  /** What the person says of an account that someone made for their address with a password. */
  account: z.enum(["mine", "not-mine"]).optional(),
});

/** What the person set out to do, which comes back with the provider's answer. */
export interface Intent extends z.output<typeof signOnInput> {
  checked?: { id: string; account: Account };
}

export type SignOnRefusal =
  "failed" | "unverified" | "no_account" | "other_address" | "other_identity" | "unlinked";

export async function beginSignOn(
  visitor: Visitor,
  input: unknown,
): Promise<{ url: string; headers: Headers }> {
  if (!visitor.oidc) throw new Problem("not_found", "This server has no single sign-on.");
  const intent = parseInput(signOnInput, input);
  if (intent.account !== "mine") return visitor.oidc.begin(intent);
  // Even where passwords are off: alone, this one opens nothing.
  const { id, account } = await checkPassword(visitor, input);
  return visitor.oidc.begin({ ...intent, checked: { id, account } });
}

/** Only an invitation makes an account or a membership. Signing in makes neither. */
export async function admit(
  services: Services,
  identity: Identity,
  intent: Intent,
): Promise<NewSession | SignOnRefusal> {
  // Lower-casing would turn the Kelvin sign into a k, and so one person's address into another's.
  const address = /^[ -~]+$/.test(identity.email ?? "") && email.safeParse(identity.email).data;
  if (!address) return "unverified";
  const invitation = intent.token ? await findInvitation(services, intent.token) : undefined;
  if (invitation && invitation.email !== address) return "other_address";

  const account = await findAccount(services.db, address);
  if (!account) {
    if (!invitation) return "no_account";
    const person = { email: address, name: invitation.name, vouched: true };
    return takeUp(services, invitation, (tx) => createAccount(tx, person, identity));
  }
  if (!account.vouched && !(await settle(services, account, intent, invitation))) return "unlinked";
  if (!(await services.db.transaction((tx) => bind(tx, account, identity)))) return "other_identity";
  return invitation ? takeUp(services, invitation, async () => account) : openSession(services.db, account);
}

/**
 * An account that nobody vouched for may be this person's, or a squatter's. Its password shows that it is
 * theirs. Without that, someone who is invited may have the address, and nothing that the account held.
 */
async function settle(
  services: Services,
  account: Account,
  { checked, account: claim }: Intent,
  invitation: Invitation | undefined,
): Promise<boolean> {
  const proof = checked?.account.id === account.id ? checked : undefined;
  const afresh = claim === "not-mine" ? invitation : undefined;
  if (!proof && !afresh) return false;

  await services.db.transaction(async (tx) => {
    await (proof ? holdPassword(tx, proof) : lockAccount(tx, account.id));
    await replaceLogins(tx, account.id, undefined);
    if (afresh) await tx.update(users).set({ name: afresh.name }).where(eq(users.id, account.id));
  });
  if (afresh) await leaveEveryWorkspace(services, account, "single-sign-on");
  await vouchFor(services, account, "single-sign-on");
  return true;
}

/** An account keeps to the first identity that signs in to it, since a provider may reassign an address. */
async function bind(tx: Queryable, { id }: Account, identity: Identity): Promise<boolean> {
  await lockAccount(tx, id);
  const [bound] = await tx
    .select({ subject: accounts.accountId })
    .from(accounts)
    .where(and(eq(accounts.userId, id), eq(accounts.providerId, identity.issuer)));
  if (!bound) await addLogin(tx, id, identity);
  return !bound || bound.subject === identity.subject;
}
