import DataLoader from "dataloader";
import { type SQL, sql } from "drizzle-orm";
import type { Database } from "./client";
import { type RawRow, statement } from "./statement";

const MAX_KEYS = 100;

/** Stands in a lookup's query for the array of keys that are asked for. */
export const KEYS = sql`${sql.placeholder("keys")}::text[]`;

/**
 * Finds the rows for a key, which `query` gives as its column `key`. Lookups made in the same turn of the event
 * loop share one query, because on the busiest paths a round trip costs more than the read. Nothing is cached.
 */
export function lookup<Row = RawRow>(query: SQL): (db: Database, key: string) => Promise<Row[]> {
  const find = statement<{ keys: string[] }, Row & { key: string }>(query);
  const loaders = new WeakMap<Database, DataLoader<string, Row[]>>();

  function loaderFor(db: Database): DataLoader<string, Row[]> {
    const load = async (keys: readonly string[]): Promise<Row[][]> => {
      const found = new Map(keys.map((key) => [key, [] as Row[]]));
      for (const row of await find(db, { keys: [...found.keys()] })) found.get(row.key)?.push(row);
      return keys.map((key) => found.get(key) ?? []);
    };
    return new DataLoader(load, { cache: false, maxBatchSize: MAX_KEYS, batchScheduleFn: setImmediate });
  }

  return (db, key) => {
    const loader = loaders.get(db) ?? loaderFor(db);
    loaders.set(db, loader);
    return loader.load(key);
  };
}
