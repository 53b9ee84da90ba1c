import { createAuth } from "@/lib/access/auth";
import type { Access } from "@/lib/context";
import type { Database } from "@/lib/db/client";
import type { Settings } from "./settings";

export function openAccess(db: Database, { url, operatorKey }: Settings, secret: string): Access {
  return { auth: createAuth(db, url, secret), operatorKey, passwords: true };
}
