import DataLoader from "dataloader";
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Database } from "./client";

const MAX_KEYS = 100;

interface Lookup<Row> {
  /** Builds the query, once for each database. `isAsked(column)` is its condition. */
  prepare(
    db: Database,
    isAsked: (column: SQLWrapper) => SQL,
  ): { execute(values: { keys: unknown }): Promise<Row[]> };
  keyOf(row: Row): string;
}

/**
 * Finds the rows for a key. Lookups made in the same turn of the event loop share one query, because on
 * the busiest paths a round trip costs more than the read. Nothing is cached.
 */
export function lookup<Row>({ prepare, keyOf }: Lookup<Row>): (db: Database, key: string) => Promise<Row[]> {
  const loaders = new WeakMap<Database, DataLoader<string, Row[]>>();

  function loaderFor(db: Database): DataLoader<string, Row[]> {
    const query = prepare(db, (column) => sql`${column} = any(${sql.placeholder("keys")})`);
    const load = async (keys: readonly string[]): Promise<Row[][]> => {
      const found = new Map(keys.map((key) => [key, [] as Row[]]));
      for (const row of await query.execute({ keys: [...found.keys()] })) found.get(keyOf(row))?.push(row);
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
