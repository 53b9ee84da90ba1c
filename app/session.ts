import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { actorIn, authenticateSession, type Session } from "@/lib/access/authenticate";
import type { Context } from "@/lib/context";
import { asProblem } from "@/lib/log";
import type { Outcome } from "@/lib/problem";
import { sharedServices } from "@/lib/server/shared";

const WORKSPACE_COOKIE = "countersign.workspace";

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
  const chosen = (await cookies()).get(WORKSPACE_COOKIE)?.value;
  const actor = session?.actors.find(({ workspace }) => workspace === chosen) ?? session?.actors[0];
  if (!session || !actor) redirect(`/sign-in?${new URLSearchParams({ next: returnTo })}`);
  return { ctx: { ...sharedServices(), actor }, session };
}

export async function chooseWorkspace(workspace: string): Promise<void> {
  (await cookies()).set(WORKSPACE_COOKIE, workspace, {
    httpOnly: true,
    sameSite: "lax",
    maxAge: 365 * 24 * 3600,
  });
}

/** Next hides a thrown message in production, so an action returns its failure as a value. */
export async function attempt<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    const { code, message } = asProblem(error);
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
