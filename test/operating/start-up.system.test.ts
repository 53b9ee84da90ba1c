import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { objectionTo } from "@/lib/server/database";
import { listen } from "@/lib/server/listen";
import { readSettings } from "@/lib/server/settings";
import { countersign } from "../cli";
import { freePort } from "../loopback";
import { scratchPaths } from "../scratch";
import { noPostgres, openPort, scratchDatabases } from "./support";

const newPath = scratchPaths();
const newDatabase = scratchDatabases();

/** The one line with which the server refuses to start. */
async function refusalOf(env) {
  const settings = { PORT: await freePort(), COUNTERSIGN_DATA_DIR: newPath(), ...env };
  const { code, stdout, stderr } = await countersign(["serve"], settings);
  expect({ code, stdout, stderr }).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^countersign: .+\n$/),
  });
  expect(stderr).not.toContain("hunter");
  return stderr;
}

test("a bad setting is named", async () => {
  expect(await refusalOf({ COUNTERSIGN_SECRET: "hunter2" })).toContain(
    "COUNTERSIGN_SECRET: Must be at least 32",
  );
});

test("a taken port is found before anything is created", async () => {
  const [{ port }, dataDir] = [await openPort(), newPath()];
  expect(await refusalOf({ PORT: port, COUNTERSIGN_DATA_DIR: dataDir })).toContain(
    `PORT: Another program is listening there (127.0.0.1, port ${port})`,
  );
  expect(existsSync(dataDir)).toBe(false);
});

test("an unreachable database is named, without its password", async () => {
  const port = await freePort();
  expect(await refusalOf({ DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${port}/pay` })).toContain(
    `The database pay at 127.0.0.1:${port} cannot be reached: nothing is listening there.`,
  );
});

test("a password that would be read as a host is refused unread", async () => {
  expect(await refusalOf({ DATABASE_URL: "postgres://app:hunter/2@127.0.0.1/pay" })).toContain("%2F");
});

test("Postgres 15 is the oldest that will do", () => {
  expect(objectionTo({ version: 14, encoding: "UTF8" })).toBe("runs on Postgres 14, and must be 15 or later");
  expect(objectionTo({ version: 15, encoding: "UTF8" })).toBeUndefined();
});

test("while it starts, and while it drains, a server is alive and not ready", async () => {
  const settings = readSettings({ PORT: `${await freePort()}` });
  const listener = await listen(settings);
  onTestFinished(listener.close);
  const probe = () =>
    Promise.all(["live", "health"].map(async (name) => (await fetch(`${settings.url}/api/${name}`)).status));

  expect(await probe()).toEqual([200, 503]);
  listener.open((_, response) => response.end());
  expect(await probe()).toEqual([200, 200]);
  await listener.drain();
  expect(await probe()).toEqual([200, 503]);
});

describe.skipIf(noPostgres)("on a Postgres server", () => {
  test("a database in another encoding is refused", async () => {
    expect(await refusalOf({ DATABASE_URL: await newDatabase("LATIN1") })).toContain("is encoded in LATIN1");
  });

  test("an emptied secret file is never used as the secret", async () => {
    const dataDir = newPath();
    mkdirSync(dataDir);
    writeFileSync(`${dataDir}/secret`, "\n");
    expect(await refusalOf({ DATABASE_URL: await newDatabase(), COUNTERSIGN_DATA_DIR: dataDir })).toContain(
      "secret must hold at least 32 characters",
    );
  });
});
