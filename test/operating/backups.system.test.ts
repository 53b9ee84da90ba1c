import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openDatabase } from "@/lib/server/database";
import { client, createWorkspace } from "@/test/served-workspace";
import { launchServer, type Server } from "@/test/server";
import { countersign } from "../cli";
import { freePort } from "../loopback";
import { query } from "../postgres";
import { scratchPaths } from "../scratch";
import { noPostgres, SECRET, scratchDatabases, serverWith } from "./support";

const newPath = scratchPaths();
const newDatabase = scratchDatabases();
const contentOf = (file) => gunzipSync(readFileSync(file)).toString();

async function succeeds(args, env) {
  const { code, stdout, stderr } = await countersign(args, env);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

async function refusal(args, env) {
  const { code, stderr } = await countersign(args, env);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^countersign: .+\n$/) });
  return stderr;
}

/** Gives a server a history, and returns how to check that another has the same one and goes on with it. */
async function makeHistory(server) {
  const ws = await createWorkspace(server.url);
  const sam = await ws.addPerson("sam");
  const awkward = '{"id": 2512292042121000001, "rate": 0.10, "note": "\\u0000\\n\\u2028\\\\ \\"é😀"}';
  await sam.decide(await ws.submit(awkward), { decision: "deny", rationale: "Unknown payee" });
  const waiting = await ws.submit();
  const exported = await sam.api.json("GET", "/chain/export");

  const expectContinuedOn = async ({ url }) => {
    const api = client(url, sam.api.key);
    // The head, the key and the signed checkpoint are all in it, and an alarm would leave it unsigned.
    expect(await api.json("GET", "/chain/export")).toEqual(exported);
    await api.json("POST", `/reviews/${waiting.id}/decision`, {
      digest: waiting.digest,
      decision: "approve",
    });
    expect(await api.json("GET", "/chain/verify?full=true")).toMatchObject({
      ok: true,
      entries: exported.audit.length + 1,
    });
  };
  return { ws, exported, expectContinuedOn };
}

describe("the embedded database", () => {
  const file = newPath("backup");
  let server: Server;
  let history: Awaited<ReturnType<typeof makeHistory>>;
  beforeAll(async () => {
    server = await launchServer();
    history = await makeHistory(server);
  });
  afterAll(() => server.remove());

  test("is backed up while its server runs, and restored elsewhere with its head, its key and no alarm", async () => {
    const here = { COUNTERSIGN_DATA_DIR: server.dataDir, PORT: new URL(server.url).port };
    expect((await fetch(`${server.url}/api/backups`, { method: "POST" })).status).toBe(401);
    expect(await succeeds(["backup", file], here)).toContain("It holds the root secret");
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readdirSync(server.dataDir).sort()).toEqual(["checkpoints", "postgres", "secret"]);

    const there = { COUNTERSIGN_DATA_DIR: newPath() };
    const { chain_head: head, verifier_key: key } = history.exported;
    const report = await succeeds(["restore", file], there);
    expect(report).toContain(`Head   ${head}\n  Key    ${key}\n`);
    expect(report).not.toContain("Alarm");
    await history.expectContinuedOn(await serverWith(there));
  });

  test("is backed up with no server, and without its secret if asked", async () => {
    await server.stop();
    await succeeds(["backup", `${file}.2`, "--without-secret"], { COUNTERSIGN_DATA_DIR: server.dataDir });
    expect(contentOf(`${file}.2`)).toContain(history.exported.chain_head);
    expect(contentOf(`${file}.2`)).not.toContain(readFileSync(`${server.dataDir}/secret`, "utf8").trim());
  });

  test.skipIf(noPostgres)("is moved to a server with its head and its key, and then retired", async () => {
    await server.stop();
    const after = { COUNTERSIGN_DATA_DIR: server.dataDir, DATABASE_URL: await newDatabase() };
    expect(await succeeds(["move"], after)).not.toContain("Alarm");
    await expect(openDatabase({ dataDir: server.dataDir })).rejects.toThrow("was moved to a server");
    await history.expectContinuedOn(await serverWith(after));
  });
});

describe.skipIf(noPostgres)("on a Postgres server", () => {
  test("a secret from the environment stays out of the backup, and no other is taken in its place", async () => {
    const source = {
      DATABASE_URL: await newDatabase(),
      COUNTERSIGN_SECRET: SECRET,
      COUNTERSIGN_DATA_DIR: newPath(),
    };
    const first = await serverWith(source);
    const { ws, expectContinuedOn } = await makeHistory(first);
    const file = newPath("backup");
    const [absent, wrong] = [
      { COUNTERSIGN_SECRET: "", COUNTERSIGN_DATA_DIR: newPath() },
      { COUNTERSIGN_SECRET: `not-${SECRET}` },
    ];
    expect(await refusal(["backup", file], { ...source, ...wrong })).toContain("signed with another secret");
    expect(await succeeds(["backup", file], source)).toContain("does not hold the root secret");
    expect(contentOf(file)).not.toContain(SECRET);

    const target = { ...source, DATABASE_URL: await newDatabase(), COUNTERSIGN_DATA_DIR: newPath() };
    expect(await refusal(["restore", file], { ...target, ...absent })).toContain("does not hold the secret");
    expect(await refusal(["restore", file], { ...target, ...wrong })).toContain("is not the secret");
    expect(
      await query(target.DATABASE_URL, "select from pg_tables where schemaname = 'public'"),
    ).toHaveLength(0);
    await succeeds(["restore", file], target);
    expect(await refusal(["serve"], { ...target, ...absent, PORT: await freePort() })).toContain(
      "COUNTERSIGN_SECRET: Must be set",
    );
    expect(existsSync(absent.COUNTERSIGN_DATA_DIR)).toBe(false);
    await expectContinuedOn(await serverWith(target));

    // Each way into an alarm says so, and how to clear it.
    const lost = { ...absent, DATABASE_URL: await newDatabase() };
    expect(await succeeds(["restore", file, "--lost-secret"], lost)).toMatch(/Alarm .*secret, has changed/);
    expect(await succeeds(["restore", file], { ...target, DATABASE_URL: await newDatabase() })).toMatch(
      new RegExp(`Alarm  The chain was rolled back.*\\n.*countersign clear-alarm ${ws.id}`),
    );
  });
});
