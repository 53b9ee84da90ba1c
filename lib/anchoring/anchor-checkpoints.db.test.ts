import { encode } from "cborg";
import { expect, onTestFinished, test, vi } from "vitest";
import { statementOf } from "@/lib/proof/scitt/statement";
import { anchoredWorkspace, TOKEN } from "@/test/anchoring";
import { stored } from "@/test/chains";
import { entriesOf, overwrite } from "@/test/rewrite";
import { answer, Log, startService } from "@/test/scitt";
import { services } from "@/test/workspace";
import { getAnchoring } from "./read-anchors";
import { listDue } from "./turns";

const { db, signer } = services;
const POST = "POST /scitt/entries";
const requestsOf = ({ service }) => service.heard.map(({ request }) => request);
const isDue = async (ws) => (await listDue(db)).includes(ws.id);

/** Starts a turn, and returns once the service is sitting on its request. */
async function holdTurn(ws, stop?) {
  let release: (() => void) | undefined;
  ws.service.replies.push((response, statement) => {
    release = () => response.writeHead(201).end(ws.service.log.receiptFor(statement));
  });
  const turn = ws.anchor(stop);
  await vi.waitUntil(() => release, 10_000);
  return { turn, release };
}

test("a checkpoint is registered once, however many replicas try, and its receipt is kept", async () => {
  const ws = await anchoredWorkspace();
  const checkpoint = (await ws.auditor.get("/chain/checkpoint")).text;
  const size = (await entriesOf(ws)).length;
  expect((await ws.listed()).status).toMatchObject({ latest: null, behind: size });
  expect(await isDue(ws)).toBe(true);
  await Promise.all([1, 2, 3, 4].map(() => ws.anchor()));

  const body = Buffer.from(statementOf(checkpoint, signer.keyOf(ws.id)));
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/cose" };
  expect(ws.service.heard).toMatchObject([{ request: POST, headers, body }]);
  expect(await ws.listed()).toMatchObject({
    status: { latest: { size }, behind: 0, paused: false, error: null },
    anchors: [{ size, checkpoint, statement: body.toString("base64") }],
  });
});

test("the next anchor waits for both something new and the interval", async () => {
  const ws = await anchoredWorkspace();
  await ws.anchor();
  await ws.submit();
  await signer.seal(ws.id);
  await ws.anchor();
  expect([await isDue(ws), (await ws.listed()).status.behind]).toEqual([false, 3]);
  expect(await ws.secondsToWait()).toBeGreaterThan(280);

  for (const _ of [1, 2]) await ws.anchorLater();
  expect([await isDue(ws), (await ws.listed()).status.behind]).toEqual([false, 0]);
  expect(requestsOf(ws)).toEqual([POST, POST]);
});

test.each([
  ["202 and 204", 202, answer(204), "/scitt/entries/1"],
  ["303 and 302", 303, answer(302, { location: "/moved" }), "/moved"],
])(
  "after %s it polls, through an outage, for the checkpoint that it sent",
  async (_, status, running, last) => {
    const ws = await anchoredWorkspace();
    ws.service.replies.push(
      answer(status, { location: "entries/1", "retry-after": "60" }),
      running,
      answer(503),
    );
    await ws.anchor();
    expect(await ws.secondsToWait()).toBeGreaterThan(50);
    await ws.submit();
    for (const _ of [1, 2, 3]) await ws.anchorLater();

    expect(requestsOf(ws)).toEqual([POST, "GET /scitt/entries/1", `GET ${last}`, `GET ${last}`]);
    expect(await ws.listed()).toMatchObject({ status: { behind: 3, error: null }, anchors: [{}] });
  },
);

const problem = new Map([
  [-1, "Rejected"],
  [-2, `No\0${TOKEN}`],
]);
// biome-ignore format: a table
test.each([
  ["is down", answer(503, {}, "<html>"), "answered 503."],
  ["refuses, and repeats the token", answer(400, {}, encode(problem)), "400, saying “Rejected: No [token]”."],
  ["hangs up", (response) => response.destroy(), "cannot be reached"],
  ["never answers", () => {}, "within 1 s"],
  ["never ends its answer", (response) => response.writeHead(201).write("x"), "within 1 s"],
  ["sends too much", answer(201, {}, Buffer.alloc(1_000_000)), "over 16384 bytes"],
  ["sends no receipt", answer(201), "not a COSE_Sign1"],
  ["signs with another key", (response, sent) => response.end(new Log().receiptFor(sent)), "service's key"],
  ["names no place to poll", answer(202), "no usable Location"],
  ["redirects the registration", answer(307, { location: "/elsewhere" }), "answered 307"],
])("a service that %s only delays anchoring", async (_, reply, reason) => {
  const ws = await anchoredWorkspace({ COUNTERSIGN_SCITT_TIMEOUT: "1" });
  ws.service.replies.push(reply);
  await ws.anchor();
  const error = { message: expect.stringContaining(reason) };
  expect(await ws.listed()).toMatchObject({ status: { latest: null, error }, anchors: [] });

  await ws.anchorLater();
  expect(await ws.listed()).toMatchObject({ status: { behind: 0, error: null }, anchors: [{}] });
  expect(requestsOf(ws)).toEqual([POST, POST]);
});

test("the wait doubles with each failure, heeds Retry-After, and has a limit", async () => {
  const ws = await anchoredWorkspace();
  const retryAfters = ["", "", "", new Date(Date.now() + 200_000).toUTCString(), "9".repeat(400)];
  for (const [i, seconds] of [5, 10, 20, 200, 900].entries()) {
    ws.service.replies.push(answer(429, { "retry-after": retryAfters[i] }));
    await ws.anchorLater();
    expect(await ws.secondsToWait()).toSatisfy((left) => left <= seconds && left > seconds * 0.55);
  }
});

test.each([
  ["has lost", answer(404), 0, "answered 404"],
  ["has sat on for an hour", answer(204), 3_700_000, "within an hour"],
  ["has been unable to find for an hour", answer(500), 3_700_000, "answered 500"],
])("a registration that the service %s is made again", async (_, reply, ageMs, reason) => {
  const ws = await anchoredWorkspace();
  ws.service.replies.push(answer(202, { location: "/1" }), reply);
  await ws.anchor();
  const { checkpoint } = await signer.seal(ws.id);
  const sentAt = new Date(Date.now() - ageMs).toISOString();
  await ws.change({ submission: { checkpoint, sentAt, location: `${ws.service.url}/1` } });
  await ws.anchorLater();
  expect((await ws.listed()).status.error.message).toContain(reason);
  await ws.anchorLater();
  expect(requestsOf(ws)).toEqual([POST, "GET /1", POST]);
});

test.each([202, 303, 307])("a %i that points to another origin is not followed", async (status) => {
  const [ws, other] = await Promise.all([anchoredWorkspace(), startService()]);
  onTestFinished(other.close);
  ws.service.replies.push(answer(status, { location: `${other.url}/entries/1` }));
  for (const _ of [1, 2, 3]) await ws.anchorLater();
  expect(other.heard).toEqual([]);
  expect((await ws.listed()).anchors).toHaveLength(1);
});

test("calls are decided and signed while the service is slow, and shutting down does not wait", async () => {
  const ws = await anchoredWorkspace({ COUNTERSIGN_SCITT_TIMEOUT: "120" });
  const stopping = new AbortController();
  const { turn } = await holdTurn(ws, stopping.signal);
  expect((await ws.sam.decide(await ws.submit(), { decision: "approve" })).status).toBe(200);
  expect((await ws.auditor.get("/chain/verify")).body.ok).toBe(true);
  stopping.abort();
  await turn;
  expect([(await ws.listed()).status.error, await isDue(ws)]).toEqual([null, true]);
});

test("a turn that lapses goes to another replica, and the first then stores nothing", async () => {
  const ws = await anchoredWorkspace();
  const { turn, release } = await holdTurn(ws);
  await ws.anchorLater();
  release();
  await turn;
  expect(requestsOf(ws)).toEqual([POST, POST]);
  expect((await ws.listed()).anchors).toHaveLength(1);
});

test("nothing is sent for a chain that was rolled back, even before the signer has noticed", async () => {
  const ws = await anchoredWorkspace();
  await overwrite(ws, { ...stored((await entriesOf(ws)).slice(0, -3), signer.keyOf(ws.id)), resigned: true });
  await ws.anchor();
  expect([requestsOf(ws), await isDue(ws), (await ws.listed()).status.paused]).toEqual([[], false, true]);
});

test("with no service there is no status, and an agent reads no anchors", async () => {
  const ws = await anchoredWorkspace();
  expect(await getAnchoring(await ws.auditor.context())).toBeNull();
  expect((await ws.agent.get("/chain/anchors")).status).toBe(403);
  await expect(getAnchoring(await ws.agent.context())).rejects.toMatchObject({ code: "forbidden" });
});
