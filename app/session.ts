import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { cookieStyle } from "@/lib/access/auth";
import { actorIn, authenticateSession, type Session } from "@/lib/access/authenticate";
import { browserMark } from "@/lib/access/limits";
import { cookieFor, type NewSession } from "@/lib/access/sessions";
import type { Context, Visitor } from "@/lib/context";
import { asProblem } from "@/lib/log";
import type { Outcome } from "@/lib/problem";
import { EXCHANGE_HEADER, type Exchange, openExchanges } from "@/lib/server/exchanges";
import { sharedServices } from "@/lib/server/shared";

type Keepsake = "workspace" | "mark";

async function recall(name: Keepsake): Promise<string | undefined> {
  return (await cookies()).get(`${cookieStyle(sharedServices().url).prefix}.${name}`)?.value;
}

/** Keeps a cookie that outlives the session. */
async function keep(name: Keepsake, value: string): Promise<void> {
  const { prefix, secure } = cookieStyle(sharedServices().url);
  const attributes = { secure, httpOnly: true, sameSite: "lax", maxAge: 365 * 24 * 3600 } as const;
  (await cookies()).set(`${prefix}.${name}`, value, attributes);
}

async function currentExchange(): Promise<Exchange | undefined> {
  return openExchanges.get((await headers()).get(EXCHANGE_HEADER) ?? "");
}

export async function currentVisitor(): Promise<Visitor> {
  const address = (await currentExchange())?.address ?? "unknown";
  return { ...sharedServices(), browser: { address, mark: await recall("mark") } };
}

export async function beginSession(session: NewSession): Promise<void> {
  await adoptCookies(await cookieFor(sharedServices(), session));
  await keep("mark", browserMark(sharedServices(), session.email));
  if (session.workspace) await chooseWorkspace(session.workspace);
}

export async function currentSession(): Promise<Session | undefined> {
  // Not the request's own header: the page that follows an action must see the cookies that it set.
  const cookie = (await cookies()).toString();
  return authenticateSession(sharedServices(), new Headers({ cookie }));
}

export interface Visit {
  ctx: Context;
  session: Session;
}

/** Who is looking at a page, in the workspace that they last chose. A stranger is sent to sign in. */
export async function requireVisit(returnTo: string): Promise<Visit> {
  const session = await currentSession();
  const chosen = await recall("workspace");
  const actor = session?.actors.find(({ workspace }) => workspace === chosen) ?? session?.actors[0];
  if (!session || !actor) redirect(`/sign-in?${new URLSearchParams({ next: returnTo })}`);
  return { ctx: { ...sharedServices(), actor }, session };
}

export function chooseWorkspace(workspace: string): Promise<void> {
  return keep("workspace", workspace);
}

/** Next hides a thrown message in production, so an action returns its failure as a value. */
export async function attempt<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    const { code, message, retryAfter } = asProblem(error);
    if (retryAfter) (await currentExchange())?.slowDown(retryAfter);
    return { ok: false, code, message };
  }
}

/** Runs an operation as the signed-in person. The page names the workspace: another tab may have switched. */
export function act<T>(workspace: string, operation: (ctx: Context) => Promise<T>): Promise<Outcome<T>> {
  return attempt(async () =>
    operation({ ...sharedServices(), actor: actorIn(await currentSession(), workspace) }),
  );
}

export async function adoptCookies(from: Headers): Promise<void> {
  const jar = await cookies();
  for (const [name, cookie] of parseSetCookieHeader(from.get("set-cookie") ?? "")) {
    jar.set(name, cookie.value, toCookieOptions(cookie));
  }
}

/** A path on this site. Anything else would let a link to us forward people to another. */
export function localPath(wanted: unknown): string {
  return typeof wanted === "string" && /^\/\w[!-~]*$/.test(wanted) ? wanted : "/reviews";
}
