// Access is taken away on one server while a request is open on another. The embedded database has only one.
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { createRouter } from "@/lib/api/router";
import { Changes, topics } from "@/lib/ledger/changes";
import { openServices } from "@/lib/server/services";
import { addPerson, cookieOf } from "@/test/people";
import { call, createTestWorkspace, operator, services, settings } from "@/test/workspace";
import { removeMember } from "./change-member";

const replica = settings.databaseUrl ? await openServices(settings) : services;
const router = createRouter(replica);
const server = serve({ fetch: router.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;
afterAll(async () => {
  server.close().closeAllConnections();
  if (replica !== services) await replica.close();
});

const bearer = ({ key }) => ({ authorization: `Bearer ${key}` });
const revoke = (ws, { keyId }) => operator.delete(`${ws.base}/keys/${keyId}`);

/** Starts a long poll and an MCP wait, and returns once both are waiting. */
async function startWaits(on, send, agent, { request_id }) {
  const subscribe = vi.spyOn(on.changes, "subscribe");
  onTestFinished(() => subscribe.mockRestore());
  const params = { name: "wait_for_decision", arguments: { request_id, wait_seconds: 50 } };
  const waits = [
    send(`/api/v1/requests/${request_id}?wait=60`, { headers: bearer(agent) }),
    send("/api/mcp", {
      method: "POST",
      headers: {
        ...bearer(agent),
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    }),
  ];
  const waiting = () => subscribe.mock.calls.filter(([topic]) => topic === topics.reviewClosed(request_id));
  await expect.poll(waiting, { timeout: 20_000 }).toHaveLength(2);
  subscribe.mockClear();
  return async () => (await Promise.all(waits)).map(({ status }) => status);
}

test("revoking a key ends its waits at once, and not those of the agent's other key", {
  timeout: 40_000,
}, async () => {
  const ws = await createTestWorkspace();
  const [review, spare] = [
    await ws.submit(),
    await operator.post(`${ws.base}/keys`, { participant: "agent:payer" }),
  ];
  const send = (path, init) => fetch(url + path, init);
  const revoked = await startWaits(replica, send, ws.agent, review);
  const kept = await startWaits(replica, send, spare.body, review);

  await revoke(ws, ws.agent);
  expect(await revoked()).toEqual([401, 401]);
  await ws.sam.decide(review, { decision: "approve" });
  expect(await kept()).toEqual([200, 200]);
});

test("a key revoked during a wait is not handed the decision, though the notice is lost", async () => {
  const [ws, deaf] = [await createTestWorkspace(), { ...services, changes: new Changes() }];
  const review = await ws.submit();
  const statuses = await startWaits(deaf, createRouter(deaf).request, ws.agent, review);
  await revoke(ws, ws.agent);
  await ws.sam.decide(review, { decision: "approve" });
  deaf.changes.publish([topics.reviewClosed(review.request_id)]);
  expect(await statuses()).toEqual([401, 401]);
});

test("removing a person ends their event stream and breaks off their downloads", async () => {
  const ws = await createTestWorkspace();
  const { session, api, participant } = await addPerson(ws);
  await ws.submit({ text: "x".repeat(100_000) });
  const [headers, dashboard] = [{ cookie: await cookieOf(session) }, `/api/dashboard/${ws.id}`];
  const events = await fetch(`${url}${dashboard}/events`, { headers });
  // Not through a socket, whose buffers would take in the whole file at once.
  const downloads = [
    await router.request(`${dashboard}/chain/export`, { headers }),
    await router.request("/api/v1/chain/export", { headers: bearer(api) }),
  ];

  // With the clock held, no heartbeat confirms access: only the notice can end the stream.
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  onTestFinished(() => clock.mockRestore());
  await removeMember(await ws.admin.context(), { participant });
  expect(await events.text()).toContain("data: changed");
  expect(await Promise.allSettled(downloads.map((download) => download.text()))).toMatchObject(
    downloads.map(() => ({ reason: { code: "unauthenticated" } })),
  );
});

test("a body that is held back until its key has been revoked submits nothing", async () => {
  const ws = await createTestWorkspace();
  const body = new ReadableStream(
    {
      async pull(controller) {
        await revoke(ws, ws.agent);
        await new Promise((resolve) => setTimeout(resolve, 150));
        controller.enqueue(Buffer.from(JSON.stringify({ approvals: [call()] })));
        controller.close();
      },
    },
    { highWaterMark: 0 },
  );
  const init = { method: "POST", headers: bearer(ws.agent), body, duplex: "half" };
  expect((await router.request("/api/v1/requests", init)).status).toBe(401);
  expect((await ws.sam.get("/pending")).body.reviews).toEqual([]);
});
