import { type SQL, sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { PgDialect, type PgSession } from "drizzle-orm/pg-core";
import type { Database, Queryable } from "@/lib/db/client";
import { installPath } from "@/lib/db/install-path";
import { listObstacles, listTables, nameList, prepareTransaction, type Table } from "./catalogue";
import type { Backup, Header, Heading, Page } from "./format";

/**
 * Builds the schema that the backup had, loads it, and migrates it to this release, all in one transaction.
 * `finish` is told of the tables that were left out as none of ours, and can still undo everything.
 */
export async function restore<T>(
  db: Database,
  { header, parts }: Backup,
  finish: (tx: Queryable, foreignTables: string[]) => Promise<T>,
  migrationsFolder = installPath("drizzle"),
): Promise<T> {
  const migrations = readMigrationFiles({ migrationsFolder });
  const isKnown = header.migrations.every((stamp, index) => stamp === migrations[index]?.folderMillis);
  if (!isKnown)
    throw new Error("This backup is from a newer release. Restore it with that one, or a later one.");

  return db.transaction(async (tx) => {
    const migrateTo = (level: MigrationMeta[]) =>
      new PgDialect().migrate(level, tx._.session as PgSession, { migrationsFolder });
    await prepareTransaction(tx);
    await requireVacant(tx);
    await migrateTo(migrations.slice(0, header.migrations.length));
    const foreignTables = await load(tx, parts);
    await setSequences(tx, header);
    await migrateTo(migrations);
    return finish(tx, foreignTables);
  });
}

/** Even empty tables of ours are refused, since a server may be using them. */
async function requireVacant(tx: Queryable): Promise<void> {
  const [table] = await listTables(tx);
  if (table) {
    throw new Error(
      `The database already has tables, such as ${table.name}, and nothing is ever overwritten. Use a new database or data directory.`,
    );
  }
}

/** Returns the tables of the backup that the migrations do not make. */
async function load(tx: Queryable, parts: Backup["parts"]): Promise<string[]> {
  const tables = await listTables(tx);
  const everyTable = nameList(tables.map(({ name }) => name));
  const obstacles = await listObstacles(tx);
  for (const { remove } of obstacles) await tx.execute(sql.raw(remove));
  // Whatever rows the migrations put in are in the backup too.
  await tx.execute(sql`truncate ${everyTable}`);

  const foreignTables: string[] = [];
  let insert: ((page: Page) => SQL) | undefined;
  for await (const part of parts) {
    if (typeof part !== "string") {
      const table = tables.find(({ name }) => name === part.table);
      if (!table) foreignTables.push(part.table);
      insert = table && inserter(table, part);
    } else if (insert) await tx.execute(insert(part));
  }

  for (const obstacle of obstacles) await tx.execute(sql.raw(obstacle.restore));
  await tx.execute(sql`analyze ${everyTable}`);
  return foreignTables;
}

/** The file chooses among the catalogue's names and types, and none of its text becomes SQL. */
function inserter(table: Table, { columns }: Heading): (page: Page) => SQL {
  const values = columns.map((name, index) => {
    const type = table.columns.find((column) => column.name === name)?.type;
    if (!type) throw new Error(`The backup has a column that no migration makes: ${table.name}.${name}.`);
    return `(fields ->> ${index})::${type}`;
  });
  return (page) => sql`
    insert into ${sql.identifier(table.name)} (${nameList(columns)}) overriding system value
    select ${sql.raw(values.join(", "))} from jsonb_array_elements(${page}::text::jsonb) as page (fields)`;
}

async function setSequences(tx: Queryable, { sequences }: Header): Promise<void> {
  for (const { name, value } of sequences) {
    await tx.execute(sql`select setval(to_regclass(quote_ident(${name})), ${value}::bigint)`);
  }
}
