import { describe, expect, test } from "vitest";
import { createWorkspace, PASSWORD } from "@/test/served-workspace";
import { OPERATOR_KEY } from "@/test/server";
import { query } from "../postgres";
import { eventually, noPostgres, openPort, SECRET, scratchDatabases, serverWith, wireTo } from "./support";

const TOKEN = "a-metrics-token-of-more-than-32-characters";
const newDatabase = scratchDatabases();
const get = (server, path, key = "") =>
  fetch(server.url + path, { headers: { authorization: `Bearer ${key}` } });

/** Countersign's own series, by their short names. There is one workspace. */
async function metricsOf(server) {
  const text = await (await get(server, "/metrics", TOKEN)).text();
  const series = text.matchAll(/^countersign_(\w+)(?:\{workspace=".+"\}|\{status=("\d+")\})? (.+)$/gm);
  return Object.fromEntries(
    [...series].map(([, name, status = "", value]) => [name + status, Number(value)]),
  );
}

async function expectHealth(server, status, detail?) {
  const response = await get(server, "/api/health");
  expect([response.status, (await response.json()).detail]).toEqual([status, detail]);
}

describe.skipIf(noPostgres)("on a Postgres server", () => {
  test("metrics and readiness follow the queue, the signer, the webhooks and the database", async () => {
    const database = await newDatabase();
    const wire = await wireTo(database);
    const server = await serverWith({
      DATABASE_URL: wire.url,
      COUNTERSIGN_METRICS_TOKEN: TOKEN,
      COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS: "true",
    });
    const ws = await createWorkspace(server.url);
    for (const key of ["", OPERATOR_KEY, ws.agent.key])
      expect((await get(server, "/metrics", key)).status).toBe(401);

    const { port } = await openPort((socket) => socket.destroy());
    await ws.operator.json("POST", `/workspaces/${ws.id}/webhooks`, {
      target: `http://127.0.0.1:${port}`,
      events: ["review.opened"],
    });
    const sam = await ws.addPerson("sam");
    const [decided, oldest] = [await ws.submit(), await ws.submit(), await ws.submit()];
    await sam.decide(decided);
    const { audit } = await sam.api.json("GET", "/chain/export");
    await query(
      database,
      `update reviews set created_at = now() - interval '1 hour' where id = '${oldest.id}'`,
    );
    await eventually(async () => expect((await metricsOf(server)).webhook_deliveries_retrying).toBe(3));
    await query(database, "update deliveries set attempts = 8, due_at = now() where id = 1");
    await eventually(async () => expect((await metricsOf(server)).webhook_deliveries_failed).toBe(1));

    const sound = await metricsOf(server);
    expect(sound).toMatchObject({
      database_up: 1,
      queue_depth: 2,
      chain_entries: audit.length,
      checkpoint_lag_entries: 0,
      checkpoint_lag_seconds: 0,
      alarm: 0,
      webhook_deliveries_pending: 2,
      'http_responses_total"401"': 3,
    });
    expect(Math.floor(sound.queue_age_seconds / 600)).toBe(6);

    await query(database, "update signing set checkpoint = replace(checkpoint, '—', '-')");
    await eventually(async () => expect((await metricsOf(server)).alarm).toBe(1));
    await ws.submit();
    const alarmed = await metricsOf(server);
    expect(alarmed).toMatchObject({
      checkpoint_lag_entries: 3,
      commit_seconds_count: sound.commit_seconds_count + 1,
    });
    expect(alarmed.checkpoint_lag_seconds).toBeGreaterThan(0);
    expect(alarmed.commit_seconds_sum).toBeGreaterThan(sound.commit_seconds_sum);

    await expectHealth(server, 200);
    wire.set("silent");
    await expectHealth(server, 503, "The database does not answer.");
    expect((await get(server, "/api/live")).status).toBe(200);

    wire.set("broken");
    expect((await get(server, "/api/health")).status).toBe(503);
    const blind = await metricsOf(server);
    expect([blind.database_up, blind.queue_depth]).toEqual([0, undefined]);

    const alter = `alter database ${new URL(database).pathname.slice(1)}`;
    await query(database, `${alter} set default_transaction_read_only = on`);
    wire.set("up");
    await eventually(() => expectHealth(server, 503, "The database is read-only."));
    await query(database, `set transaction read write; ${alter} reset all`);
    wire.set("up");
    await eventually(() => expectHealth(server, 200));
  });

  test("the log is JSON, and real failures put no argument, rationale, key, token or password in it", async () => {
    const database = await newDatabase();
    const url = new URL(database);
    url.password ||= "MARKED-database-password";
    const server = await serverWith({
      DATABASE_URL: url.href,
      COUNTERSIGN_SECRET: SECRET,
      COUNTERSIGN_LOG_LEVEL: "debug",
    });
    server.output = "";
    expect((await get(server, "/metrics")).status).toBe(404);
    const ws = await createWorkspace(server.url);
    const sam = await ws.addPerson("sam");
    const review = await ws.submit({ card: "MARKED-argument" });
    const { invite_url: invitation } = await ws.operator.json("POST", `/workspaces/${ws.id}/members`, {
      email: "kim@example.org",
      name: "Kim",
      role: "reviewer",
    });
    const fails = (attempt, status) => expect(attempt).rejects.toThrow(new RegExp(`^${status}`));
    const deny = () => sam.decide(review, { decision: "deny", rationale: "MARKED-rationale" });

    await fails(ws.agent.text("POST", "/requests", '{"approvals": MARKED-body'), 422);
    expect((await get(server, "/api/v1/chain/export?q=MARKED-search", "MARKED-key")).status).toBe(401);

    // Postgres quotes the row in a violation's detail, the value in a failed cast, and whatever is raised.
    for (const [add, drop] of [
      [
        "alter table entries add constraint no check (false) not valid",
        "alter table entries drop constraint no",
      ],
      [
        "alter table entries add constraint no check (envelope::int > 0) not valid",
        "alter table entries drop constraint no",
      ],
      [
        `create function no() returns trigger language plpgsql as 'begin raise exception ''%'', new.envelope; end';
         create trigger no before insert on entries for each row execute function no()`,
        "drop function no cascade",
      ],
    ]) {
      await query(database, add);
      await fails(ws.submit({ card: "MARKED-argument" }), 500);
      await fails(deny(), 500);
      await query(database, drop);
    }

    // JSON.parse quotes its input. An export fails in mid-stream, where Hono reports it and not the router.
    await query(database, `update reviews set artefact = 'MARKED-argument', steps = 'MARKED-rationale'`);
    await fails(ws.statusOf(review), 500);
    await query(database, "alter table reviews rename to gone");
    await expect(sam.api.json("GET", "/chain/export")).rejects.toThrow();

    // Next reports a page's failed query itself, parameters and all.
    await query(database, "alter table members rename to lost");
    await (await fetch(invitation)).text();
    await server.stop();

    const token = invitation.split("/").at(-1);
    for (const secret of [
      "MARKED",
      "params:",
      url.password,
      SECRET,
      OPERATOR_KEY,
      ws.agent.key,
      sam.api.key,
      PASSWORD,
      token,
    ])
      expect(server.output).not.toContain(secret);
    const lines = server.output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const expected of [
      { level: "debug", method: "POST", path: `/api/v1/reviews/${review.id}/decision`, status: 500 },
      { level: "debug", path: "/invitations/*" },
      { level: "error", code: "23514", msg: expect.stringContaining("violates check constraint") },
      { level: "error", code: "22P02" },
      { level: "error", code: "P0001" },
      {
        level: "error",
        type: "SyntaxError",
        stack: expect.arrayContaining([expect.stringContaining("JSON.parse")]),
      },
      { level: "error", msg: 'relation "members" does not exist' },
    ])
      expect(lines).toContainEqual(expect.objectContaining(expected));
  });
});
