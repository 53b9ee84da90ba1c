import { createAuth } from "@/lib/access/auth";
import { createLimits } from "@/lib/access/limits";
import { Oidc } from "@/lib/access/oidc";
import type { Access } from "@/lib/context";
import type { Database } from "@/lib/db/client";
import type { Settings } from "./settings";

export function openAccess(db: Database, settings: Settings, secret: string): Access {
  const { url, operatorKey, passwords, oidc, keyRateLimit } = settings;
  return {
    auth: createAuth(db, url, secret),
    oidc: oidc && new Oidc(oidc, url, secret),
    limits: createLimits(db, keyRateLimit),
    operatorKey,
    passwords,
  };
}
