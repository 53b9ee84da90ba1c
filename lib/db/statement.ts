// Drizzle takes longer to build a query than Postgres takes to run it, so the busiest ones are built only once.
import { getTableColumns, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { type PgColumn, PgDialect, type PgTable } from "drizzle-orm/pg-core";
import type { Queryable } from "./client";

/** A row as the driver gives it: by the columns' own names, and with their values unread. */
export type RawRow = Record<string, unknown>;

const dialect = new PgDialect({ casing: "snake_case" });

/** A prepared statement that runs in any transaction. Its values fill the query's placeholders. */
export function statement<Values extends Record<string, unknown>, Row = RawRow>(
  query: SQL,
): (db: Queryable, values: Values) => Promise<Row[]> {
  const built = dialect.sqlToQuery(query);
  return (db, values) =>
    db._.session.prepareQuery(built, undefined, "", false).execute(values) as Promise<Row[]>;
}

function columnsOf(table: PgTable): { key: string; name: string; column: PgColumn }[] {
  return Object.entries(getTableColumns(table)).map(([key, column]) => ({
    key,
    name: toSnakeCase(key),
    column,
  }));
}

/** Reads a table's columns out of a raw row. */
export function rowReader<Table extends PgTable>(table: Table): (raw: RawRow) => Table["$inferSelect"] {
  const columns = columnsOf(table);
  return (raw) => {
    const row: RawRow = {};
    for (const { key, name, column } of columns)
      row[key] = raw[name] === null ? null : column.mapFromDriverValue(raw[name]);
    return row;
  };
}

/**
 * Inserts rows, which it sends as one parameter, so the statement is the same for any number of them.
 * With `orUpdate`, a row whose id is taken has those columns changed.
 */
export function inserter<Table extends PgTable>(
  table: Table,
  orUpdate: readonly (keyof Table["$inferInsert"] & string)[] = [],
): (db: Queryable, rows: readonly Table["$inferInsert"][]) => Promise<unknown> {
  const columns = columnsOf(table);
  const names = columns.map(({ name }) => `"${name}"`).join();
  const changes = orUpdate.map(toSnakeCase).map((name) => `"${name}" = excluded."${name}"`);
  const insert = statement(sql`
    insert into ${table} (${sql.raw(names)})
    select ${sql.raw(names)} from json_populate_recordset(null::${table}, ${sql.placeholder("rows")})
    ${sql.raw(changes.length > 0 ? `on conflict (id) do update set ${changes}` : "")}`);

  const toRaw = (row: RawRow): RawRow => {
    const raw: RawRow = {};
    for (const { key, name, column } of columns) {
      if (row[key] !== null && row[key] !== undefined) raw[name] = column.mapToDriverValue(row[key]);
    }
    return raw;
  };
  return async (db, rows) => rows.length > 0 && insert(db, { rows: JSON.stringify(rows.map(toRaw)) });
}
