import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { listTables } from "@/lib/backup/catalogue";
import { restore } from "@/lib/backup/restore";
import { takeSnapshot } from "@/lib/backup/snapshot";
import { migrate } from "@/lib/db/migrate";
import { PAGE_BYTES } from "@/lib/db/page";
import { openDatabase } from "@/lib/server/database";
import { query } from "../postgres";
import { scratchPaths } from "../scratch";
import { noPostgres, SECRET, scratchDatabases } from "./support";

const newPath = scratchPaths();
const newDatabase = scratchDatabases();
const secret = { value: SECRET, travels: false };

/** This release's migrations, and one more for each of `later`. */
function release(...later: string[]) {
  const folder = newPath();
  cpSync("drizzle", folder, { recursive: true });
  const journal = JSON.parse(readFileSync(`${folder}/meta/_journal.json`, "utf8"));
  for (const statements of later) {
    const { idx, when } = journal.entries.at(-1);
    journal.entries.push({ idx: idx + 1, when: when + 1, tag: `later_${idx}` });
    appendFileSync(`${folder}/later_${idx}.sql`, statements.replaceAll(";\n", ";--> statement-breakpoint\n"));
  }
  writeFileSync(`${folder}/meta/_journal.json`, JSON.stringify(journal));
  return folder;
}

async function open(databaseUrl?: string) {
  const { db, close } = await openDatabase({ databaseUrl, dataDir: newPath() });
  onTestFinished(close);
  return db;
}

async function migrated(folder: string, rows = "") {
  const url = await newDatabase();
  const db = await open(url);
  await migrate(db, folder);
  if (rows) await query(url, rows);
  return Object.assign(db, { url });
}

const copy = (from, to, folder, alter = (backup) => backup) =>
  takeSnapshot(from, secret, (backup) => restore(to, alter(backup), async (_, foreign) => foreign, folder));

const ODD_TABLES = `
  create table odd (
    id bigint generated always as identity primary key, parent bigint references odd, words text,
    found tsvector generated always as (to_tsvector('simple', words)) stored, terms tsvector, tags text[],
    doc json, bytes bytea, real float8, at timestamptz, "select" boolean, touched int
  );
  create index on odd using gin (found);
  create function touch() returns trigger language plpgsql as 'begin new.touched = new.touched + 1; return new; end';
  create trigger touch before insert on odd for each row execute function touch();
  insert into odd (words) values ('from the migration')`;
const ODD_ROWS = `
  insert into odd (parent, words, terms, tags, doc, bytes, real, at, "select", touched) values
    (3, E'a "b"\\\\\\n\\t\\u2028 😀', 'a:1A b:2', '{NULL,"NULL","a,b",""}', 'null', '\\x00ff', 0.1::float8 + 0.2, '2026-03-04 05:06:07.123456+01', true, 0),
    (null, '', '', '{}', '{"b": 1.0,  "a": "\\u0000"}', '', 'NaN', 'infinity', false, 0)`;

const SHAPE = sql`
  select indexdef as line from pg_indexes where schemaname = 'public'
  union all select conname || ' ' || pg_get_constraintdef(oid) from pg_constraint where contype = 'f'
  union all select tgname || ' ' || tgenabled::text from pg_trigger where not tgisinternal
  union all select hash || ' ' || created_at from drizzle.__drizzle_migrations order by 1`;

describe.skipIf(noPostgres)("on a Postgres server", () => {
  test("tables that no code here knows go to the embedded database and back unchanged", async () => {
    const folder = release(ODD_TABLES);
    const source = await migrated(
      folder,
      `${ODD_ROWS}; create table strangers (id int); insert into strangers values (1)`,
    );
    const [embedded, target] = [await open(), await open(await newDatabase())];
    expect(await copy(source, embedded, folder)).toEqual(["strangers"]);
    await copy(embedded, target, folder);

    for (const read of [sql`select odd::text from odd order by id`, SHAPE])
      expect([...(await target.execute(read))]).toEqual([...(await source.execute(read))]);
    expect([...(await target.execute(sql`insert into odd default values returning id::int`))]).toEqual([
      { id: 4 },
    ]);
  });

  test("an older release's backup is loaded into its own schema and then migrated, and a newer one's is refused", async () => {
    const first = "create table notes (body text)";
    const [older, newer] = [
      release(first),
      release(first, "alter table notes rename body to words;\nupdate notes set words = upper(words)"),
    ];
    const [source, target] = [
      await migrated(older, "insert into notes values ('kept')"),
      await open(await newDatabase()),
    ];
    await copy(source, target, newer);
    // As a server would on starting. It must find nothing left to do.
    await migrate(target, newer);
    expect([...(await target.execute(sql`select * from notes`))]).toEqual([{ words: "KEPT" }]);

    await expect(copy(target, await open(await newDatabase()), older)).rejects.toThrow(
      "from a newer release",
    );
  });

  test("a snapshot is of one moment, in pages of bounded size", async () => {
    const source = await migrated(
      release("create table z (body text)"),
      `insert into z select repeat('x', case when n > 2000 then 1000000 else 1 end) from generate_series(1, 2012) n`,
    );
    const pages = await takeSnapshot(source, secret, async ({ parts }) => {
      await query(source.url, "delete from z; insert into z values ('late')");
      const found = [];
      for await (const part of parts) if (typeof part === "string") found.push(part);
      return found;
    });
    expect(pages.flatMap((page) => JSON.parse(page))).toHaveLength(2012);
    expect(Math.max(...pages.map((page) => page.length))).toBeLessThan(PAGE_BYTES + 1_100_000);
  });

  test("a restore that fails leaves nothing, and one that is repeated overwrites nothing", async () => {
    const folder = release(ODD_TABLES);
    const [source, target] = [await migrated(folder), await open(await newDatabase())];
    async function* failing(parts) {
      yield* parts;
      throw new Error("The disk went away");
    }
    await expect(
      copy(source, target, folder, (backup) => ({ ...backup, parts: failing(backup.parts) })),
    ).rejects.toThrow("went away");
    expect(await listTables(target)).toHaveLength(0);

    await copy(source, target, folder);
    await target.execute(sql`update odd set words = 'newer'`);
    await expect(copy(source, target, folder)).rejects.toThrow("nothing is ever overwritten");
    expect([...(await target.execute(sql`select words from odd`))]).toEqual([{ words: "newer" }]);
  });
});
