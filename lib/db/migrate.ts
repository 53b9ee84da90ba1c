import { readMigrationFiles } from "drizzle-orm/migrator";
import type { Database } from "./client";
import { installPath } from "./install-path";

/**
 * Applies the migrations that the database lacks, all or none, and records them as drizzle-kit does.
 * Servers that start together take turns. Their lock ends with the transaction, so it works through a pooler.
 */
export function migrate(db: Database, migrationsFolder = installPath("drizzle")): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder });
  const newest = Math.max(...known.map((migration) => migration.folderMillis));

  return db.withoutTimeLimit(({ $client }) =>
    $client.begin("isolation level read committed", async (tx) => {
      await tx`select pg_advisory_xact_lock(hashtext('countersign migrations'))`;
      await tx`create schema if not exists drizzle`;
      await tx`
        create table if not exists drizzle.__drizzle_migrations
        (id serial primary key, hash text not null, created_at bigint)`;
      // Like that one, this table is about the servers and holds none of the data.
      await tx`
        create table if not exists drizzle.secret_lease
        (single boolean primary key default true, digest text not null, ends_at timestamptz not null)`;

      const rows = await tx`select created_at from drizzle.__drizzle_migrations`;
      const applied = rows.map((row) => Number(row.created_at));
      if (applied.some((millis) => millis > newest)) {
        throw new Error(
          "The database is from a newer release of Countersign. Run that release, or restore a backup made by this one.",
        );
      }
      for (const { sql, hash, folderMillis } of known) {
        if (applied.includes(folderMillis)) continue;
        for (const statement of sql) await tx.unsafe(statement);
        await tx`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`;
      }
    }),
  );
}
