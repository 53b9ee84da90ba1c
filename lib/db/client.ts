import { drizzle, type PostgresJsDatabase } from "drizzle-orm/postgres-js";
import postgres from "postgres";

/** A connection pool or a transaction. */
export type Queryable = Omit<PostgresJsDatabase, "transaction">;
export type Database = PostgresJsDatabase & { $client: postgres.Sql };

/** Connects to the server at a URL, or to the embedded one with the options that it gave. */
export function connect(target: string | postgres.Options<Record<string, never>>): Database {
  const options = {
    onnotice: () => {},
    connect_timeout: 10,
    // A plan that was cached while the tables were empty scans them whole ever after.
    connection: { application_name: "countersign", plan_cache_mode: "force_custom_plan" },
  };
  const client = typeof target === "string" ? postgres(target, options) : postgres({ ...options, ...target });
  return drizzle(client, { casing: "snake_case" });
}
