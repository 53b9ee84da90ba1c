import { type SQL, type SQLWrapper, sql } from "drizzle-orm";

/** A page of large rows ends early, once it holds this many bytes. */
export const PAGE_BYTES = 4 * 1024 * 1024;

/** The bytes of `column` in the rows before this one. Postgres knows them without reading the values. */
export function bytesBefore(column: SQLWrapper, order: SQLWrapper): SQL.Aliased<number> {
  const size = sql`octet_length(${column})`;
  return sql<number>`sum(${size}) over (order by ${order} rows unbounded preceding) - ${size}`.as(
    "bytes_before",
  );
}
