import { migrate as runMigrations } from "drizzle-orm/postgres-js/migrator";
import type { Database } from "./client";
import { installPath } from "./install-path";

export async function migrate(db: Database): Promise<void> {
  await runMigrations(db, { migrationsFolder: installPath("drizzle") });
}
