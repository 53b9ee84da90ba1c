import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { connect } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { Changes } from "@/lib/ledger/changes";
import { requireSameSecret } from "@/lib/server/same-secret";
import { startProxy } from "@/test/faults/proxy";
import { startTestPostgres } from "@/test/postgres";
import { scratchFolders } from "@/test/scratch";
import { launchServer } from "@/test/server";
import { startPooler } from "./pooler";

const newFolder = scratchFolders();
const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

async function emptyDatabase() {
  const database = await startTestPostgres();
  cleanUps.push(database.stop);
  const pooler = await startPooler(database.url);
  cleanUps.push(pooler.stop);
  return pooler.url;
}

function open(url, seconds = "10") {
  const limited = new URL(url);
  limited.searchParams.set("query_timeout", seconds);
  const db = connect(limited.href);
  cleanUps.push(() => db.$client.end({ timeout: 0 }));
  return db;
}

/** Our migrations and one more. */
function nextRelease(statement) {
  const folder = newFolder();
  cpSync("drizzle", folder, { recursive: true });
  const file = join(folder, "meta/_journal.json");
  const { entries } = JSON.parse(readFileSync(file, "utf8"));
  const when = Math.max(...entries.map((entry) => entry.when)) + 1;
  writeFileSync(file, JSON.stringify({ entries: [...entries, { tag: "next", when }] }));
  writeFileSync(join(folder, "next.sql"), statement);
  return folder;
}

// Concurrent, since they mostly wait.
describe.skipIf(process.env.SKIP_POSTGRES).concurrent("on one database", () => {
  test("servers migrate together, and one of an older release is then refused", async () => {
    const url = await emptyDatabase();
    const folder = nextRelease("create table added ()");
    await Promise.all(Array.from({ length: 6 }, () => migrate(open(url), folder)));

    await expect(launchServer({ env: { DATABASE_URL: url } })).rejects.toThrow(
      /ended:\ncountersign: The database is from a newer release[^\n]*\n$/,
    );
  });

  test("a migration may outlast the time limit, and one that fails leaves nothing", async () => {
    const db = open(await emptyDatabase(), "1");
    await expect(migrate(db, nextRelease("select pg_sleep(1.2); select 1 / 0"))).rejects.toThrow("by zero");
    const tables = db.withoutTimeLimit(({ $client }) => $client`select from pg_stat_user_tables`);
    expect(await tables).toHaveLength(0);
  });

  test("another secret is refused while a server runs, and accepted once it has stopped", async () => {
    const url = await emptyDatabase();
    const [first, second, stranger] = [open(url), open(url), open(url)];
    await migrate(first);
    await Promise.all([requireSameSecret(first, "the secret"), requireSameSecret(second, "the secret")]);
    await expect(launchServer({ env: { DATABASE_URL: url } })).rejects.toThrow(
      /ended:\ncountersign: Another server on this database has a different secret[^\n]*\n$/,
    );
    const lease = () => stranger.$client`select digest from drizzle.secret_lease`;
    const [before] = await lease();
    expect(before.digest).not.toContain("secret");

    await Promise.all([first.$client.end(), second.$client.end()]);
    await requireSameSecret(stranger, "another");
    expect(await lease()).not.toContainEqual(before);
  });

  test.skipIf(process.env.POOLER === "transaction")("a listener that falls silent is replaced", async () => {
    const url = await emptyDatabase();
    const line = await startProxy(url);
    cleanUps.push(line.close);
    const [speaker, listener, db] = [new Changes(), new Changes(), open(url)];
    await migrate(db);
    await speaker.share(db, () => {});
    await listener.share(open(line.url, "4"), () => {});
    // No table bears this topic out, so only a notice can bring it.
    const heard = vi.fn();
    listener.subscribe("news", heard);

    line.silence();
    await vi.waitUntil(() => speaker.publish(["news"]) ?? heard.mock.calls.length, { timeout: 30_000 });
    expect(heard).toHaveBeenCalled();
  });
});
