import { isAPIError } from "better-auth/api";
import { hashPassword } from "better-auth/crypto";
import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { accounts, users } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { PASSWORD_LENGTH } from "./auth";
import { newId } from "./tokens";

export const email = z.string().trim().toLowerCase().max(254).pipe(z.email("That is not an email address."));

export const newPassword = z
  .string()
  .min(PASSWORD_LENGTH.min, `At least ${PASSWORD_LENGTH.min} characters.`)
  .max(PASSWORD_LENGTH.max, `At most ${PASSWORD_LENGTH.max} characters.`);

export { hashPassword };

export async function findAccount(
  db: Queryable,
  address: string,
): Promise<{ id: string; vouched: boolean } | undefined> {
  const [user] = await db
    .select({ id: users.id, vouched: users.emailVerified })
    .from(users)
    .where(eq(users.email, address));
  return user;
}

/** Writes better-auth's rows itself, so that the account and its membership commit together. */
export async function createAccount(
  tx: Queryable,
  person: { email: string; name: string; passwordHash: string; vouched: boolean },
): Promise<string> {
  const id = newId("usr");
  const { count } = await tx
    .insert(users)
    .values({ id, email: person.email, name: person.name, emailVerified: person.vouched })
    .onConflictDoNothing();
  if (count === 0) throw new Problem("already_exists", `${person.email} already has an account.`);
  await tx.insert(accounts).values({
    id: newId("acc"),
    userId: id,
    accountId: id,
    providerId: "credential",
    password: person.passwordHash,
  });
  return id;
}

const credentials = z.object({ email, password: z.string() });

/** Returns the headers that set the session's cookie. */
export async function signIn(
  { auth }: Services,
  input: unknown,
): Promise<{ userId: string; headers: Headers }> {
  const { headers, response } = await auth.api
    .signInEmail({ body: parseInput(credentials, input), returnHeaders: true })
    .catch(refuseAs("unauthenticated", "That email and password do not match."));
  return { userId: response.user.id, headers };
}

export async function signOut({ auth }: Services, headers: Headers): Promise<Headers> {
  return (await auth.api.signOut({ headers, returnHeaders: true })).headers;
}

const passwordChange = z.object({ current: z.string(), password: newPassword });

/** Ends the person's other sessions, and returns the headers that begin a new one. */
export async function changePassword({ auth }: Services, headers: Headers, input: unknown): Promise<Headers> {
  const { current, password } = parseInput(passwordChange, input);
  const body = { currentPassword: current, newPassword: password, revokeOtherSessions: true };
  const changed = await auth.api
    .changePassword({ headers, body, returnHeaders: true })
    .catch(refuseAs("forbidden", "Your current password is wrong."));
  return changed.headers;
}

function refuseAs(...problem: ConstructorParameters<typeof Problem>): (error: unknown) => never {
  return (error) => {
    throw isAPIError(error) && error.statusCode < 500 ? new Problem(...problem) : error;
  };
}
