import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import type { Database } from "@/lib/db/client";
import { accounts, sessions, users, verifications } from "@/lib/db/schema";
import { deriveSecret } from "./tokens";

/** A page cannot renew a cookie, so a session lasts this long from sign-in. */
export const SESSION_SECONDS = 7 * 24 * 3600;

export type Auth = ReturnType<typeof createAuth>;

/** How every cookie of ours is named and sent. The public address decides, never a request's headers. */
export function cookieStyle(url: string): { prefix: string; secure: boolean } {
  const { protocol, port } = new URL(url);
  const secure = protocol === "https:";
  // No other subdomain can set a `__Host-` cookie. The port keeps the demo from signing people out of a server beside it.
  return { prefix: `${secure ? "__Host-" : ""}countersign${port}`, secure };
}

export function authOptions(url: string, rootSecret: string) {
  const { prefix, secure } = cookieStyle(url);
  return {
    baseURL: url,
    secret: deriveSecret(rootSecret, "cookies"),
    // `useSecureCookies` would put its own, weaker prefix before ours.
    advanced: { cookiePrefix: prefix, useSecureCookies: false, defaultCookieAttributes: { secure } },
    telemetry: { enabled: false },
    logger: { level: "error" as const },
  };
}

const issueCookie = createAuthEndpoint(
  "/issue-cookie",
  { method: "POST", body: z.object({ token: z.string() }) },
  async (c) => {
    const session = await c.context.internalAdapter.findSession(c.body.token);
    if (session) await setSessionCookie(c, session);
  },
);

/** Sessions and their cookies. Its HTTP handler is never mounted: accounts come only from invitations. */
export function createAuth(db: Database, url: string, rootSecret: string) {
  return betterAuth({
    ...authOptions(url, rootSecret),
    database: drizzleAdapter(db, {
      provider: "pg",
      usePlural: true,
      schema: { users, sessions, accounts, verifications },
    }),
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    plugins: [{ id: "issue-cookie", endpoints: { issueCookie } }],
  });
}
