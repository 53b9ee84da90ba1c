import { and, eq, gt, lt } from "drizzle-orm";
import { z } from "zod";
import type { Context, Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { users, verifications } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { log } from "@/lib/log";
import { Problem } from "@/lib/problem";
import { type Account, accountColumns, email, findAccount, lockAccount, replaceLogins } from "./accounts";
import { chosenLogin } from "./passwords";
import { type NewSession, openSession } from "./sessions";
import { deriveSecret, hashToken, newToken } from "./tokens";
import { reclaim } from "./vouch";

const LINK_MS = 3600_000;

export const resetInput = z.object({ email });
export const resetLink = z.object({ reset_url: z.string(), expires_at: z.string() });
export type ResetLink = z.output<typeof resetLink>;

/** An account may be in many workspaces, so no one workspace's admin may do this. */
export async function createResetLink(ctx: Context, input: unknown): Promise<ResetLink> {
  if (ctx.actor.role !== "operator") throw new Problem("forbidden", "Only the operator makes reset links.");
  const { email } = parseInput(resetInput, input);
  const account = await findAccount(ctx.db, email);
  if (!account) throw new Problem("not_found", `${email} has no account.`);
  return issueLink(ctx, account, "operator");
}

/** With this, the command line shows a running server that it can read the root secret. */
export function resettingToken(secret: string): string {
  return deriveSecret(secret, "make a reset link");
}

/** Earlier links stay good, or a stranger could cancel a person's link by asking for another. */
export async function issueLink(
  { db, url }: Services,
  account: Account,
  via: "operator" | "email",
): Promise<ResetLink> {
  const [token, expiresAt] = [newToken(), new Date(Date.now() + LINK_MS)];
  await db.delete(verifications).where(lt(verifications.expiresAt, new Date()));
  await db
    .insert(verifications)
    .values({ id: hashToken(token), identifier: account.id, value: via, expiresAt });
  log.info({ account: account.id, via }, "Made a reset link");
  return { reset_url: `${url}/reset-password/${token}`, expires_at: expiresAt.toISOString() };
}

/** The account that a link opens. With passwords off, only the operator's links do. */
export async function findReset(
  { db, passwords }: { db: Queryable; passwords: boolean },
  token: string,
): Promise<Account | undefined> {
  const [account] = await db
    .select(accountColumns)
    .from(verifications)
    .innerJoin(users, eq(users.id, verifications.identifier))
    .where(
      and(
        eq(verifications.id, hashToken(token)),
        gt(verifications.expiresAt, new Date()),
        passwords ? undefined : eq(verifications.value, "operator"),
      ),
    );
  return account;
}

/** Signs the link's holder in, and everyone else out. With passwords off, this is the way back in. */
export async function resetPassword(services: Services, input: unknown): Promise<NewSession> {
  const { token } = parseInput(z.object({ token: z.string() }), input);
  const spent = new Problem("not_found", "This link has expired, or has already been used.");
  const account = await findReset(services, token);
  if (!account) throw spent;
  const login = await chosenLogin(services, input);

  const session = await services.db.transaction(async (tx) => {
    await lockAccount(tx, account.id);
    if (!(await findReset({ ...services, db: tx }, token))) throw spent;
    await replaceLogins(tx, account.id, login);
    return openSession(tx, account);
  });
  await reclaim(services, account, "reset-link");
  log.info({ account: account.id }, "A reset link was used");
  return session;
}
