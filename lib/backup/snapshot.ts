import { and, isNotNull, isNull, sql } from "drizzle-orm";
import { checkpointKey } from "@/lib/audit/signer";
import type { Database, Queryable } from "@/lib/db/client";
import { PAGE_BYTES } from "@/lib/db/page";
import { signing } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";
import { openCheckpoint } from "@/lib/proof/checkpoint";
import { listSequences, listTables, nameList, prepareTransaction, type Table } from "./catalogue";
import { type Backup, FORMAT, secretCheck, VERSION } from "./format";

/** Lends `use` the database as it stands at one moment. It changes nothing, and holds up no write. */
export function takeSnapshot<T>(
  db: Database,
  secret: { value: string; travels: boolean },
  use: (backup: Backup) => Promise<T>,
): Promise<T> {
  return db.transaction(
    async (tx) => {
      await prepareTransaction(tx);
      const migrations = await appliedMigrations(tx);
      const tables = await listTables(tx);
      // A table that a migration rewrote meanwhile would look empty.
      await tx.execute(sql`lock table ${nameList(tables.map(({ name }) => name))} in access share mode`);
      await requireSignedWith(tx, secret.value);
      return use({
        header: {
          format: FORMAT,
          version: VERSION,
          taken_at: new Date().toISOString(),
          migrations,
          sequences: await listSequences(tx),
          secret_check: secretCheck(secret.value),
          secret: secret.travels ? secret.value : undefined,
        },
        parts: readTables(tx, tables),
      });
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}

async function appliedMigrations(tx: Queryable): Promise<number[]> {
  const [journal] = await tx.execute(
    sql`select where to_regclass('drizzle.__drizzle_migrations') is not null`,
  );
  const rows = journal
    ? await tx.execute(sql`select created_at from drizzle.__drizzle_migrations order by 1`)
    : [];
  if (rows.length === 0) throw new Problem("not_found", "This database holds no Countersign data.");
  return rows.map((row) => Number(row.created_at));
}

/** A wrong secret would otherwise come to light only after a restore, when the right one may be gone. */
async function requireSignedWith(tx: Queryable, secret: string): Promise<void> {
  const signed = await tx
    .select({ workspace: signing.workspace, note: sql<string>`${signing.checkpoint}` })
    .from(signing)
    .where(and(isNotNull(signing.checkpoint), isNull(signing.alarm)));
  // One is enough: a chain that was tampered with must not keep the others from being saved.
  const isOurs = signed.some(({ workspace, note }) =>
    openCheckpoint(note, checkpointKey(secret, workspace).verifierKey),
  );
  if (signed.length > 0 && !isOurs) {
    throw new Problem(
      "forbidden",
      "This database's chains were signed with another secret. Use the server's settings.",
    );
  }
}

async function* readTables(tx: Queryable, tables: Table[]): Backup["parts"] {
  for (const table of tables) {
    yield { table: table.name, columns: table.columns.map(({ name }) => name) };
    const values = sql.join(
      table.columns.map(({ name }) => sql`${sql.identifier(name)}::text`),
      sql`, `,
    );
    // Not COPY: the embedded database would hold all of its output in memory.
    await tx.execute(sql`
      declare backup no scroll cursor for
      select to_json(array[${values}])::text as json from ${sql.identifier(table.name)}`);
    for (const length of await pageLengths(tx, table)) {
      const rows = await tx.execute<{ json: string }>(sql.raw(`fetch ${length} from backup`));
      yield `[${rows.map(({ json }) => json).join(",")}]`;
    }
    await tx.execute(sql`close backup`);
  }
}

/** How many rows go on each page. A row may hold bytes or megabytes, so no one number would do. */
async function pageLengths(tx: Queryable, { name, columns }: Table): Promise<number[]> {
  // Postgres knows the length of a text without reading it.
  const sizes = columns.map(({ name }) => sql`coalesce(octet_length(${sql.identifier(name)}::text), 0) + 4`);
  const pages = await tx.execute<{ length: number }>(sql`
    select count(*)::int as length
    from (
      select sum(${sql.join(sizes, sql` + `)}) over (rows unbounded preceding) / ${PAGE_BYTES}::int as page
      from ${sql.identifier(name)}
    ) as paged
    group by page order by page`);
  return pages.map(({ length }) => length);
}
