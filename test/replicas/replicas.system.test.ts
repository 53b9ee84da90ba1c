import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { cookieFor, openSession } from "@/lib/access/sessions";
import { openServices } from "@/lib/server/services";
import { readSettings } from "@/lib/server/settings";
import { startProxy } from "@/test/faults/proxy";
import { startTestPostgres } from "@/test/postgres";
import { openReceiver } from "@/test/receiver";
import { startService } from "@/test/scitt";
import { client, createWorkspace } from "@/test/served-workspace";
import { launchServer } from "@/test/server";
import { startPooler } from "./pooler";

const SECRET = "one-secret-for-every-replica-in-the-test";
const SOON = { timeout: 30_000 };

describe.skipIf(process.env.SKIP_POSTGRES)("three replicas that start together on an empty database", () => {
  let [database, pooler, sql, scitt, line] = [];
  const replicas = [];

  beforeAll(async () => {
    [database, scitt] = [await startTestPostgres(), await startService()];
    pooler = await startPooler(database.url);
    sql = postgres(database.url);
    line = await startProxy(pooler.url);
    const env = {
      COUNTERSIGN_SECRET: SECRET,
      COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS: "true",
      COUNTERSIGN_SCITT_URL: scitt.url,
      COUNTERSIGN_SCITT_KEY: scitt.log.pem,
      COUNTERSIGN_SCITT_INTERVAL: "1",
    };
    const start = async (url, place) => {
      replicas[place] = await launchServer({ env: { ...env, DATABASE_URL: url } });
    };
    await Promise.all([pooler.url, pooler.url, line.url].map(start));
  });

  beforeEach(({ onTestFailed }) => onTestFailed(() => console.log(...replicas.map(({ output }) => output))));

  afterAll(async () => {
    await Promise.all(replicas.map((replica) => replica.remove()));
    line.close();
    scitt.close();
    await sql.end();
    await pooler.stop();
    await database.stop();
  });

  /** An agent and a browser that wait on the last replica, for a call that is decided on the first. */
  async function waitOnLast() {
    const { url } = replicas[2];
    const ws = await createWorkspace(replicas[0].url);
    const sam = await ws.addPerson("sam");
    const review = await ws.submit();
    // Longer than the test may take.
    const poll = client(url, ws.agent.key).json("GET", `/requests/${review.request_id}?wait=60`);

    const events = await fetch(`${url}/api/dashboard/${ws.id}/events`, { headers: await signIn(url, sam) });
    const reader = events.body.pipeThrough(new TextDecoderStream()).getReader();
    onTestFinished(() => reader.cancel());
    let heard = "";
    void (async () => {
      for (let next = await reader.read(); !next.done; next = await reader.read()) heard += next.value;
    })();
    // Lets the poll make its first read, and the news of the set-up die down.
    await sleep(1000);
    heard = "";
    return {
      ws,
      decide: () => sam.decide(review),
      async expectWoken() {
        expect(await Promise.race([poll, sleep(SOON.timeout, {}, { ref: false })])).toHaveProperty("results");
        await vi.waitUntil(() => heard.includes("changed"), SOON);
      },
    };
  }

  async function signIn(url, { email }) {
    const settings = { DATABASE_URL: database.url, COUNTERSIGN_SECRET: SECRET, COUNTERSIGN_URL: url };
    const services = await openServices(readSettings(settings));
    const [account] = await sql`select id, email from users where email = ${email}`;
    const headers = await cookieFor(services, await openSession(services.db, account)).finally(
      services.close,
    );
    return { cookie: headers.getSetCookie()[0].split(";")[0] };
  }

  test("keep one chain, and do each background job once", async () => {
    const receiver = await openReceiver();
    onTestFinished(receiver.close);
    const ws = await createWorkspace(replicas[0].url);
    const ida = await ws.addPerson("ida", "auditor");
    await ws.operator.json("POST", `/workspaces/${ws.id}/webhooks`, { target: receiver.url });

    const body = { approvals: [{ tool_name: "pay", tool_call_id: "c1", args: {} }], expires_in: 1 };
    const submit = (_, place) =>
      client(replicas[place % 3].url, ws.agent.key).json("POST", "/requests", body);
    const ids = (await Promise.all(Array.from({ length: 30 }, submit))).map(({ reviews }) => reviews[0].id);
    await vi.waitUntil(() => receiver.heard.length >= 60, SOON);

    const checkpoints = await Promise.all(
      replicas.map(({ url }) => client(url, ida.api.key).text("GET", "/chain/checkpoint")),
    );
    expect(new Set(checkpoints).size).toBe(1);
    const anchored = () => sql`select from anchors where checkpoint = ${checkpoints[0]}`;
    await vi.waitUntil(async () => (await anchored()).length > 0, SOON);
    const statements = scitt.heard.map(({ body }) => body.toString("hex"));
    expect(new Set(statements).size).toBe(statements.length);

    const expired = (await ws.envelopes(ida)).filter(({ method }) => method === "control.cancel");
    expect(expired.map(({ params }) => params.task_id).sort()).toEqual(ids.toSorted());
    const events = receiver.heard.map(({ body }) => JSON.parse(body));
    expect(events.map(({ type, data }) => `${type} ${data.review_id}`).sort()).toEqual(
      ids.flatMap((id) => [`review.opened ${id}`, `review.expired ${id}`]).sort(),
    );
    for (const { url, output } of replicas) {
      expect(await client(url, ida.api.key).json("GET", "/chain/verify?full=true")).toMatchObject({
        ok: true,
      });
      expect(output).not.toContain('"level":"error"');
    }
  });

  test("wake each other's agents and browsers", async () => {
    const { decide, expectWoken } = await waitOnLast();
    await decide();
    await expectWoken();
  });

  test("wake them for a decision that was made while they could not listen", async () => {
    const { decide, expectWoken } = await waitOnLast();
    const plugIn = line.unplug();
    await decide();
    plugIn();
    await expectWoken();
  });

  test("wake them when releases were resumed while they could not listen", async () => {
    const { ws, decide, expectWoken } = await waitOnLast();
    const stop = `/workspaces/${ws.id}/stop`;
    let plugIn = line.unplug();
    await decide();
    await ws.operator.json("PUT", stop, { reason: "An incident" });
    plugIn();
    // Time for the poll to find its approval held.
    await sleep(2000);
    plugIn = line.unplug();
    await ws.operator.json("DELETE", stop);
    plugIn();
    await expectWoken();
  });
});
