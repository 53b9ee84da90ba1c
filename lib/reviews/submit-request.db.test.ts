import { describe, expect, test } from "vitest";
import { call, createTestWorkspace } from "@/test/workspace";

test("a call becomes a pending review and the three entries that CHAP's adapter writes", async () => {
  const ws = await createTestWorkspace();
  const { status, body } = await ws.agent.post("/requests", {
    approvals: [{ ...call(), part_kind: "tool-call" }],
    later: 1,
  });

  expect(status).toBe(201);
  expect(body).toEqual({
    id: expect.stringMatching(/^req_/),
    status: "pending",
    reviews: [expect.any(Object)],
  });
  const [review] = body.reviews;
  expect(review).toMatchObject({
    ...call(),
    status: "pending",
    url: `http://127.0.0.1:3000/reviews/${review.id}`,
  });

  const artefact = { tool: "transfer", args: call().args, tool_call_id: "c1" };
  const from = { workspace: ws.id, from: "agent:payer" };
  expect((await ws.chain()).slice(-3)).toMatchObject([
    {
      recorded_by: `key:${ws.agent.keyId}`,
      envelope: {
        method: "task.create",
        params: { ...from, kind: "transfer", assignee: "agent:payer", input: artefact },
      },
    },
    { envelope: { method: "task.complete", params: { ...from, task_id: review.id, output: artefact } } },
    {
      envelope: {
        method: "review.request",
        params: { ...from, task_id: review.id, artefact, to: [`workspace:${ws.id}`] },
      },
    },
  ]);
});

test.each([
  ['{"n": 1}', { n: 1 }],
  ["", {}],
  [null, {}],
])("args given as %j mean %j", async (args, meaning) => {
  expect((await (await createTestWorkspace()).submit(args)).args).toEqual(meaning);
});

describe("a bad request names its cause and stores nothing", () => {
  const withArgs = (text) =>
    `{"approvals": [${JSON.stringify(call({}, "good"))}, {"tool_name": "t", "args": ${text}, "tool_call_id": "bad"}]}`;
  const nested = (levels) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`;

  test.each([
    [
      "three calls with one id",
      { approvals: [call({}, "x"), call({}, "x")], calls: [call({}, "x")] },
      422,
      /"x".*same/,
    ],
    ["args that are cut off", withArgs('"{"'), 422, /"bad".*Not valid JSON/],
    ["args that are a list", withArgs('"[1]"'), 422, /"bad".*array/],
    ["NaN in args", withArgs('{"n": NaN}'), 422, /"bad".*NaN/],
    ["NaN in args as text", withArgs('"{\\"n\\": NaN}"'), 422, /"bad".*NaN/],
    ["a key twice", withArgs('{"n": 1, "n": 2}'), 422, /"bad".*"n" appears twice/],
    ["a lone surrogate", withArgs('{"s": "\\ud800"}'), 422, /"bad".*surrogate/],
    ["args too deep for an entry", withArgs(nested(61)), 422, /"bad".*64 levels/],
    ["args far too deep", withArgs(nested(100_000)), 422, /deeper/],
    ["args too large for an entry", withArgs(`{"s": "${"x".repeat(2 ** 20 - 100)}"}`), 413, /"bad".*1 MiB/],
    ["a body over 8 MiB", withArgs(`{"s": "${"x".repeat(2 ** 23)}"}`), 413, /8 MiB/],
    ["1,001 calls", { approvals: Array.from({ length: 1001 }, (_, i) => call({}, `c${i}`)) }, 422, /1000/],
    [
      "a schema over 1 MiB",
      { approvals: [call()], tools: { transfer: { parameters: { title: "x".repeat(2 ** 20) } } } },
      413,
      /tools.transfer.*1 MiB/,
    ],
    [
      "metadata over 1 MiB",
      { approvals: [call()], metadata: { c1: "x".repeat(2 ** 20) } },
      413,
      /metadata.c1.*1 MiB/,
    ],
    ["no calls", { approvals: [] }, 422, /needs a call/],
    ["a NUL in a tool's name", { approvals: [call({}, "c1", "a\0b")] }, 422, /tool_name.*NUL/],
    ["an expiry in the past", { approvals: [call()], expires_in: -1 }, 422, /expires_in/],
    ["bytes that are not UTF-8", new Uint8Array([0x22, 0xff, 0x22]), 422, /UTF-8/],
  ])("%s", async (_, body, status, detail) => {
    const ws = await createTestWorkspace();
    const before = await ws.chain();
    const answer = await ws.agent.post("/requests", body);
    expect(answer.body).toMatchObject({
      status,
      code: expect.any(String),
      detail: expect.stringMatching(detail),
    });
    expect([answer.status, answer.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
    expect(await ws.chain()).toEqual(before);
    expect((await ws.sam.get("/pending")).body.reviews).toEqual([]);
  });
});

test("a body saved with a byte order mark and CRLF reads like a clean one", async () => {
  const ws = await createTestWorkspace();
  const saved = `\ufeff${JSON.stringify({ approvals: [call()] }, null, 2).replaceAll("\n", "\r\n")}\r\n`;
  expect((await ws.agent.post("/requests", saved)).body.reviews[0].digest).toBe((await ws.submit()).digest);
});

test("1,000 calls are taken, and the pending list pages through them oldest first", async () => {
  const ws = await createTestWorkspace();
  const ids = Array.from({ length: 1000 }, (_, i) => `c${i}`);
  await ws.agent.post("/requests", { approvals: ids.map((id) => call({}, id)) });

  const seen = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await ws.sam.get(`/pending?limit=250&cursor=${cursor}`);
    expect(body.reviews).toHaveLength(250);
    seen.push(...body.reviews.map((review) => review.tool_call_id));
    cursor = body.next_cursor;
  }
  expect(seen).toEqual(ids);
});

test("a page of very large calls ends early, and its cursor leads on", async () => {
  const ws = await createTestWorkspace();
  await ws.agent.post("/requests", {
    approvals: [..."abcdefg"].map((id) => call({ text: "x".repeat(1_000_000) }, id)),
  });
  const first = (await ws.sam.get("/pending")).body;
  const second = (await ws.sam.get(`/pending?cursor=${first.next_cursor}`)).body;
  expect([first.reviews.length, second.reviews.length, second.next_cursor]).toEqual([5, 2, null]);
  expect((await ws.sam.get("/chain/verify")).body.ok).toBe(true);
});

describe("an idempotency key", () => {
  const key = { "idempotency-key": "response-1" };

  test("gives every repeat the first request, however many arrive at once", async () => {
    const ws = await createTestWorkspace();
    const send = (run_id) => ws.agent.post("/requests", { approvals: [call()], run_id }, key);
    const answers = [...(await Promise.all([..."abcd"].map(send))), await send("later")];
    expect(answers.map((each) => each.status).sort()).toEqual([200, 200, 200, 200, 201]);
    expect(new Set(answers.map((each) => each.body.reviews[0].id)).size).toBe(1);
  });

  test("is refused for other calls, and is private to its agent", async () => {
    const ws = await createTestWorkspace();
    await ws.agent.post("/requests", { approvals: [call()] }, key);
    const other = { approvals: [call({ amount: 9000 })] };
    expect((await ws.agent.post("/requests", other, key)).body).toMatchObject({
      status: 409,
      code: "idempotency_conflict",
    });
    expect((await ws.agent.post("/requests", { calls: [call()] }, key)).status).toBe(409);
    expect((await ws.otherAgent.post("/requests", other, key)).status).toBe(201);
  });
});

test("an approved call's id, sent again, is a new pending review", async () => {
  const ws = await createTestWorkspace();
  const first = await ws.submit({ command: "ls" });
  await ws.sam.decide(first, { decision: "approve" });
  for (const args of [{ command: "rm -rf /" }, { command: "ls" }]) {
    expect(await ws.submit(args)).toMatchObject({
      status: "pending",
      id: expect.not.stringMatching(first.id),
    });
  }
});
