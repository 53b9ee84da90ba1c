import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";

/** A page of large rows ends early, once it holds this many bytes. */
export const PAGE_BYTES = 4 * 1024 * 1024;

/** The bytes of `column` in the rows before this one. Postgres knows them without reading the values. */
export function bytesBefore(column: SQLWrapper, order: SQLWrapper): SQL.Aliased<number> {
  const size = sql`octet_length(${column})`;
  return sql<number>`sum(${size}) over (order by ${order} rows unbounded preceding) - ${size}`.as(
    "bytes_before",
  );
}

/**
 * The rows that `filter` picks, as far as `width` past the lowest `column` among them. With LIMIT alone,
 * Postgres may sort all the rest for each page until it has statistics on a table that has just grown.
 */
export function firstRows(column: PgColumn, filter: SQL | undefined, width: number): SQL {
  return sql`${filter} and ${column} < (select min(${column}) from ${column.table} where ${filter}) + ${width}`;
}
