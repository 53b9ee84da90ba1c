import type { Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { sessions } from "@/lib/db/schema";
import type { Account } from "./accounts";
import { SESSION_SECONDS } from "./auth";
import { authenticateSession } from "./authenticate";
import { newId, newToken } from "./tokens";
import { announceAccessChange } from "./watch-access";

export interface NewSession {
  token: string;
  email: string;
  /** The workspace that the person has just joined. */
  workspace?: string;
}

/** Written in the transaction that relies on the person's proof, so that no session outlives a reset. */
export async function openSession(tx: Queryable, { id: userId, email }: Account): Promise<NewSession> {
  const [token, expiresAt] = [newToken(), new Date(Date.now() + SESSION_SECONDS * 1000)];
  await tx.insert(sessions).values({ id: newId("ses"), userId, token, expiresAt });
  return { token, email };
}

/** The headers that set the session's cookie. */
export async function cookieFor({ auth }: Services, { token }: NewSession): Promise<Headers> {
  return (await auth.api.issueCookie({ body: { token }, returnHeaders: true })).headers;
}

/** Returns the headers that clear the cookie. */
export async function signOut(services: Services, headers: Headers): Promise<Headers> {
  const session = await authenticateSession(services, headers);
  const cleared = await services.auth.api.signOut({ headers, returnHeaders: true });
  announceAccessChange(services, [session?.user.id]);
  return cleared.headers;
}
