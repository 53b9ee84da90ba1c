// Prints the figures in docs/embedded-database.md.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";
import { databaseProcess } from "@/test/embedded/database-process";

async function time<T>(label: string, work: () => Promise<T>): Promise<T> {
  const started = performance.now();
  const result = await work();
  console.log(`${label}: ${Math.round(performance.now() - started)} ms`);
  return result;
}

const dataDir = mkdtempSync(join(tmpdir(), "embedded-"));
await (await time("first start", () => startEmbeddedPostgres(dataDir))).stop();
const { options, stop } = await time("later start", () => startEmbeddedPostgres(dataDir));
const sql = postgres(options);

await sql`create table items (id int primary key, body text)`;
await time("5,000 commits in turn", async () => {
  for (let id = 0; id < 5000; id++) await sql`insert into items values (${id}, repeat('x', 500))`;
});
await time("30 MB there and back", () => sql`select ${"x".repeat(30_000_000)}::text`);

const [start] = await sql`select pg_current_wal_lsn() as lsn`;
for (let seconds = 10; seconds <= 30; seconds += 10) {
  for (const until = Date.now() + 10_000; Date.now() < until; ) {
    await sql`update items set body = repeat(md5(random()::text), 16) where id % 500 = ${Date.now() % 500}`;
  }
  const [sizes] = await sql`
    select pg_size_pretty(pg_current_wal_lsn() - ${start?.lsn}::pg_lsn) as "WAL written",
      (select pg_size_pretty(sum(size)) from pg_ls_waldir()) as "WAL kept",
      pg_size_pretty(pg_total_relation_size('items')) as table`;
  console.log(`after ${seconds} s of updates:`, sizes);
}

await time("kill -9 to the next answer", async () => {
  databaseProcess().kill("SIGKILL");
  await once(databaseProcess(), "close");
  await sql`select 1`;
});

await sql.end();
await stop();
rmSync(dataDir, { recursive: true });
