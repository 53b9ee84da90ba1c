import type { Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { sessions } from "@/lib/db/schema";
import type { Account } from "./accounts";
import { SESSION_SECONDS } from "./auth";
import { newId, newToken } from "./tokens";

export interface NewSession {
  token: string;
  email: string;
  /** The workspace that the person has just joined. */
  workspace?: string;
}

/** Written in the transaction that relies on the person's proof, so that no session outlives a reset. */
export async function openSession(
  tx: Queryable,
  { id: userId, email }: Account,
  id = newId("ses"),
): Promise<NewSession> {
  const [token, expiresAt] = [newToken(), new Date(Date.now() + SESSION_SECONDS * 1000)];
  await tx.insert(sessions).values({ id, userId, token, expiresAt });
  return { token, email };
}

/** The headers that set the session's cookie. */
export async function cookieFor({ auth }: Services, { token }: NewSession): Promise<Headers> {
  return (await auth.api.issueCookie({ body: { token }, returnHeaders: true })).headers;
}

/** Returns the headers that clear the cookie. */
export async function signOut({ auth }: Services, headers: Headers): Promise<Headers> {
  return (await auth.api.signOut({ headers, returnHeaders: true })).headers;
}
