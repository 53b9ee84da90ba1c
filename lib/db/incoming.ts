import { type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";

/** For `onConflictDoUpdate`: take these columns from the row that was being inserted. */
export function incoming<Key extends string>(...keys: Key[]): Record<Key, SQL> {
  const pairs = keys.map((key) => [key, sql.raw(`excluded."${toSnakeCase(key)}"`)]);
  return Object.fromEntries(pairs);
}
