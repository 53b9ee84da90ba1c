import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/lib/db/client";
import { accounts, sessions, users, verifications } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";
import { newId } from "./tokens";

export const email = z.string().trim().toLowerCase().max(254).pipe(z.email("That is not an email address."));

export interface Account {
  id: string;
  email: string;
  /** It is known to be its address's owner's. Otherwise any admin may have made it in their name. */
  vouched: boolean;
}

/** A way to sign in to an account: a password, or an identity at a provider. */
export type Login = { passwordHash: string } | { issuer: string; subject: string };

/** What better-auth calls the provider of a password. */
export const PASSWORD_PROVIDER = "credential";

export const accountColumns = { id: users.id, email: users.email, vouched: users.emailVerified };

export async function findAccount(db: Queryable, address: string): Promise<Account | undefined> {
  const [account] = await db.select(accountColumns).from(users).where(eq(users.email, address));
  return account;
}

/** Writes better-auth's rows itself, so that the account and its membership commit together. */
export async function createAccount(
  tx: Queryable,
  { email, name, vouched }: { email: string; name: string; vouched: boolean },
  login: Login | undefined,
): Promise<Account> {
  const id = newId("usr");
  const { count } = await tx
    .insert(users)
    .values({ id, email, name, emailVerified: vouched })
    .onConflictDoNothing();
  if (count === 0) throw new Problem("already_exists", `${email} already has an account.`);
  if (login) await addLogin(tx, id, login);
  return { id, email, vouched };
}

export async function addLogin(tx: Queryable, userId: string, login: Login): Promise<void> {
  const columns =
    "passwordHash" in login
      ? { providerId: PASSWORD_PROVIDER, accountId: userId, password: login.passwordHash }
      : { providerId: login.issuer, accountId: login.subject };
  await tx.insert(accounts).values({ id: newId("acc"), userId, ...columns });
}

/** Makes whatever relies on an account's logins, or changes them, take turns until `tx` ends. */
export async function lockAccount(tx: Queryable, userId: string): Promise<void> {
  await tx.select({ locked: sql`1` }).from(users).where(eq(users.id, userId)).for("no key update");
}

/** Ends every session and reset link of a locked account. */
export async function endSessions(tx: Queryable, userId: string): Promise<void> {
  await tx.delete(sessions).where(eq(sessions.userId, userId));
  await tx.delete(verifications).where(eq(verifications.identifier, userId));
}

/** Leaves a locked account with no way in but `login`. */
export async function replaceLogins(tx: Queryable, userId: string, login: Login | undefined): Promise<void> {
  await tx.delete(accounts).where(eq(accounts.userId, userId));
  await endSessions(tx, userId);
  if (login) await addLogin(tx, userId, login);
}
