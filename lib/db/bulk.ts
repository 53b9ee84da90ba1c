import { getTableColumns, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgTable } from "drizzle-orm/pg-core";

/**
 * Rows for `insert(table).select(…)`, sent as one parameter. Unlike `values`, the statement is the same
 * for any number of rows, so it is prepared once and never runs out of parameters.
 */
export function rowsOf<Table extends PgTable>(table: Table, rows: readonly Table["$inferInsert"][]): SQL {
  const columns = Object.entries(getTableColumns(table)).map(([key, column]) => ({
    key,
    column,
    name: toSnakeCase(key),
  }));
  const records = rows.map((row: Record<string, unknown>) => {
    const record: Record<string, unknown> = {};
    for (const { key, column, name } of columns) {
      if (row[key] !== null && row[key] !== undefined) record[name] = column.mapToDriverValue(row[key]);
    }
    return record;
  });
  const names = sql.raw(columns.map(({ name }) => `"${name}"`).join(","));
  return sql`select ${names} from json_populate_recordset(null::${table}, ${JSON.stringify(records)})`;
}

/** For `onConflictDoUpdate`: take these columns from the row that was being inserted. */
export function incoming<Key extends string>(...keys: Key[]): Record<Key, SQL> {
  const pairs = keys.map((key) => [key, sql.raw(`excluded."${toSnakeCase(key)}"`)]);
  return Object.fromEntries(pairs);
}
