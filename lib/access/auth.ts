import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { betterAuth } from "better-auth/minimal";
import type { Database } from "@/lib/db/client";
import { accounts, sessions, users, verifications } from "@/lib/db/schema";
import { deriveSecret } from "./tokens";

export const PASSWORD_LENGTH = { min: 8, max: 128 };

export type Auth = ReturnType<typeof createAuth>;

/** Passwords and sessions. Its HTTP handler is never mounted: accounts come only from invitations. */
export function createAuth(db: Database, url: string, rootSecret: string) {
  return betterAuth({
    baseURL: url,
    secret: deriveSecret(rootSecret, "cookies"),
    database: drizzleAdapter(db, {
      provider: "pg",
      usePlural: true,
      schema: { users, sessions, accounts, verifications },
    }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    // A page cannot renew a cookie, so a session lasts seven days from sign-in.
    session: { disableSessionRefresh: true },
    // Cookies ignore ports. Without this, the demo would sign people out of a server beside it.
    advanced: { cookiePrefix: `countersign${new URL(url).port}` },
    telemetry: { enabled: false },
    logger: { level: "error" },
  });
}
