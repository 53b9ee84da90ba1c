import { sql } from "drizzle-orm";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { createRouter } from "@/lib/api/router";
import { expireReviews } from "@/lib/reviews/expire-reviews";
import { openMailbox } from "@/test/mailbox";
import { openReceiver } from "@/test/receiver";
import { call, caller, createTestWorkspace, services } from "@/test/workspace";
import { Courier, forgetOldDeliveries } from "./courier";

const permissive = { ...services, notify: { allowPrivate: true } };

async function listen() {
  const receiver = await openReceiver();
  onTestFinished(receiver.close);
  return receiver;
}

async function subscribe(ws, webhook, using = permissive) {
  const admin = caller(ws.admin.key, createRouter(using));
  const { body } = await admin.post(`${ws.base}/webhooks`, webhook);
  const path = `${ws.base}/webhooks/${body.id}`;
  onTestFinished(async () => void (await admin.delete(path)));
  return {
    ...body,
    test: () => admin.post(`${path}/test`),
    log: async () => (await admin.get(`${path}/deliveries`)).body.deliveries,
  };
}

async function deliver(using = permissive, replicas = 1) {
  const couriers = Array.from({ length: replicas }, () => new Courier(using));
  await Promise.all(couriers.map((courier) => courier.start().then(() => courier.finish())));
}

async function passTime() {
  await services.db.execute(sql`update deliveries set due_at = now()`);
  await services.db.execute(sql`update webhooks set rests_until = now()`);
}

test("each event is signed, sent once whichever replica takes it, and holds no arguments", async () => {
  const [ws, receiver] = [
    await createTestWorkspace([{ name: "Reads", tool: "read", action: "allow" }]),
    await listen(),
  ];
  const { secret } = await subscribe(ws, { target: receiver.url });
  const review = await ws.submit({ to: "private-payee" });
  await ws.auditor.decide(review, { decision: "approve" });
  await ws.sam.decide(review, { decision: "deny", rationale: "private-reason" });
  await ws.submit(undefined, { approvals: [call({}, "c1", "read")] });
  await ws.submit(undefined, { expires_in: 1 });
  await expect
    .poll(() => expireReviews(services).then(() => ws.agent.get("/pending")), { timeout: 5000 })
    .toMatchObject({ body: { reviews: [] } });
  await (await createTestWorkspace()).submit();
  await deliver(permissive, 3);

  const events = receiver.heard.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  expect(events.map(({ type }) => type).sort()).toEqual([
    "review.decided",
    "review.expired",
    "review.opened",
    "review.opened",
  ]);
  expect(events.find(({ type }) => type === "review.decided").data).toMatchObject({
    url: review.url,
    status: "denied",
    by: ws.sam.participant,
  });
  expect(JSON.stringify(events)).not.toContain("private-");
  expect((await ws.admin.get(`${ws.base}/webhooks`)).text + JSON.stringify(await ws.chain())).not.toMatch(
    /whsec|a-secret-path/,
  );
});

test("a failure is tried again under the same id, a redirect is not followed, and in the end it is given up", async () => {
  const [ws, receiver] = [await createTestWorkspace(), await listen()];
  const webhook = await subscribe(ws, { target: receiver.url });
  receiver.status = 307;
  await webhook.test();
  await deliver();
  await deliver();
  expect(await webhook.log()).toMatchObject([{ status: "pending", attempts: 1, result: "HTTP 307" }]);

  for (let round = 0; round < 10; round++) await passTime().then(() => deliver());
  expect(await webhook.log()).toMatchObject([{ status: "failed", attempts: 9 }]);
  expect(receiver.heard.map(({ headers }) => headers["webhook-id"])).toEqual(
    Array(9).fill(receiver.heard[0].headers["webhook-id"]),
  );

  await services.db.execute(
    sql`update deliveries set at = now() - interval '8 days' where webhook = ${webhook.id}`,
  );
  await forgetOldDeliveries(services);
  expect(await webhook.log()).toEqual([]);
});

test("a receiver that hangs holds up no other, nor the server's stopping", async () => {
  const [ws, silent, prompt] = [await createTestWorkspace(), await listen(), await listen()];
  silent.status = 0;
  const [stuck] = [await subscribe(ws, { target: silent.url }), await subscribe(ws, { target: prompt.url })];
  const courier = new Courier(permissive);
  for (const count of [1, 2]) {
    await ws.submit();
    await expect.poll(() => courier.start().then(() => prompt.heard.length), { timeout: 5000 }).toBe(count);
  }
  await courier.stop();
  expect(await stuck.log()).toMatchObject([{ attempts: 0 }, { attempts: 1, status: "pending" }]);
});

test("people get a burst as one message, in which an agent's words stay text", async () => {
  const [ws, receiver] = [await createTestWorkspace(), await listen()];
  await subscribe(ws, { format: "slack", target: receiver.url });
  await ws.submit(undefined, { approvals: [call({}, "c1", "`<!channel>\n@all")] });
  await deliver();
  await ws.agent.post("/requests", { approvals: Array.from({ length: 30 }, (_, i) => call({}, `c${i}`)) });
  await deliver();
  expect(receiver.heard).toHaveLength(1);

  await passTime().then(() => deliver());
  const [first, burst] = receiver.heard.map(({ body }) => JSON.parse(body).text);
  expect(first).toMatch(/^`'&lt;!channel&gt; @all` from `payer` needs review: http\S+$/);
  expect(burst.split("\n").slice(9)).toEqual([
    expect.stringContaining("transfer"),
    expect.stringContaining("And 20 more"),
  ]);
});

test("email goes over SMTP, with a link and no word of the agent's in its headers", async () => {
  const { smtp, messages, close } = await openMailbox();
  onTestFinished(close);
  const [ws, mailing] = [await createTestWorkspace(), { ...services, notify: { allowPrivate: false, smtp } }];

  const email = { format: "email", target: " Desk@Example.org " };
  expect((await ws.admin.post(`${ws.base}/webhooks`, email)).body.detail).toContain("COUNTERSIGN_SMTP_URL");
  await subscribe(ws, email, mailing);
  const review = await ws.submit(undefined, { approvals: [call({}, "c1", "pay\r\nBcc: eve@example.org")] });
  await deliver(mailing);
  const [head, body] = messages[0].raw.split("\r\n\r\n");
  expect(head).toMatch(/^To: desk@example.org/m);
  expect(head).not.toContain("eve");
  expect(body.replaceAll("=\r\n", "")).toContain(review.url);
});

test("a private address is refused unless the operator allows it, however it is spelled", async () => {
  const [ws, receiver] = [await createTestWorkspace(), await listen()];
  const at = (host) => ({ target: receiver.url.replace("127.0.0.1", host) });
  for (const host of ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
    expect((await ws.admin.post(`${ws.base}/webhooks`, at(host))).body.detail).toContain("private address");

  const webhooks = [await subscribe(ws, at("localhost"), services), await subscribe(ws, at("127.0.0.1"))];
  await ws.submit();
  await deliver(services);
  for (const { log } of webhooks) expect((await log())[0].result).toContain("private address");
  expect(receiver.heard).toEqual([]);
});

test("only its own workspace's admins see or touch a webhook", async () => {
  const [ws, other] = [await createTestWorkspace(), await createTestWorkspace()];
  const { id } = await subscribe(ws, { target: (await listen()).url });
  for (const { get } of [ws.sam, ws.auditor, ws.agent])
    expect((await get(`${ws.base}/webhooks`)).status).toBe(403);
  expect((await other.admin.delete(`${other.base}/webhooks/${id}`)).status).toBe(404);
});
