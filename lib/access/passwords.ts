import { hashPassword, verifyPassword } from "better-auth/crypto";
import { and, eq } from "drizzle-orm";
import { z } from "zod";
import type { Context, Services, Visitor } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { accounts, users } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import {
  type Account,
  accountColumns,
  addLogin,
  email,
  endSessions,
  type Login,
  lockAccount,
  PASSWORD_PROVIDER,
} from "./accounts";
import { countGuess } from "./limits";
import { type NewSession, openSession } from "./sessions";
import { announceAccessChange } from "./watch-access";

export const PASSWORD_LENGTH = { min: 8, max: 128 };

const anyPassword = z.string().max(PASSWORD_LENGTH.max, `At most ${PASSWORD_LENGTH.max} characters.`);
export const newPassword = anyPassword.min(
  PASSWORD_LENGTH.min,
  `At least ${PASSWORD_LENGTH.min} characters.`,
);

const MISMATCH = "That email and password do not match.";

export function requirePasswords({ passwords }: Services): void {
  if (!passwords) throw new Problem("forbidden", "Passwords are turned off here. Use single sign-on.");
}

export async function passwordLogin(password: string): Promise<Login> {
  return { passwordHash: await hashPassword(password) };
}

/** The password that a form chooses. Where passwords are off, the form has none. */
export async function chosenLogin({ passwords }: Services, input: unknown): Promise<Login | undefined> {
  if (!passwords) return undefined;
  return passwordLogin(parseInput(z.object({ password: newPassword }), input).password);
}

export interface StoredPassword {
  /** A changed password gets a new one. */
  id: string;
  hash: string | null;
  account: Account;
}

export async function findPassword(db: Queryable, address: string): Promise<StoredPassword | undefined> {
  const [found] = await db
    .select({ id: accounts.id, hash: accounts.password, account: accountColumns })
    .from(accounts)
    .innerJoin(users, eq(users.id, accounts.userId))
    .where(and(eq(users.email, address), eq(accounts.providerId, PASSWORD_PROVIDER)));
  return found;
}

/** The one place where a password is checked, so that every wrong one is counted. */
export async function checkPassword(
  visitor: Visitor,
  input: unknown,
  mismatch = new Problem("unauthenticated", MISMATCH),
): Promise<StoredPassword> {
  const { password, ...given } = parseInput(z.object({ email, password: anyPassword }), input);
  const refund = await countGuess(visitor, given.email);
  const stored = await findPassword(visitor.db, given.email);
  if (stored?.hash && (await verifyPassword({ hash: stored.hash, password }))) {
    await refund();
    return stored;
  }
  // So that an address without an account takes as long.
  if (!stored?.hash) await hashPassword(password);
  throw mismatch;
}

/** A check is slow, and a reset may overtake it. This refuses if one has, and holds off any other. */
export async function holdPassword(tx: Queryable, checked: Omit<StoredPassword, "hash">): Promise<Account> {
  await lockAccount(tx, checked.account.id);
  if ((await findPassword(tx, checked.account.email))?.id === checked.id) return checked.account;
  throw new Problem("unauthenticated", MISMATCH);
}

export async function signIn(visitor: Visitor, input: unknown): Promise<NewSession> {
  requirePasswords(visitor);
  const checked = await checkPassword(visitor, input);
  return visitor.db.transaction(async (tx) => openSession(tx, await holdPassword(tx, checked)));
}

export async function hasPassword({ db, passwords, actor }: Context): Promise<boolean> {
  return passwords && (await findPassword(db, actor.user?.email ?? "")) !== undefined;
}

/** Ends the person's other sessions. This one gets a new token, and keeps its id so that its page stays live. */
export async function changePassword(ctx: Context & Visitor, input: unknown): Promise<NewSession> {
  requirePasswords(ctx);
  const { current, password } = parseInput(z.object({ current: z.string(), password: newPassword }), input);
  const wrong = new Problem("forbidden", "Your current password is wrong.");
  const checked = await checkPassword(ctx, { email: ctx.actor.user?.email, password: current }, wrong);
  const login = await passwordLogin(password);

  const session = await ctx.db.transaction(async (tx) => {
    const account = await holdPassword(tx, checked);
    await tx.delete(accounts).where(eq(accounts.id, checked.id));
    await addLogin(tx, account.id, login);
    await endSessions(tx, account.id);
    return openSession(tx, account, ctx.actor.credential.replace("session:", ""));
  });
  announceAccessChange(ctx, [checked.account.id]);
  return session;
}
