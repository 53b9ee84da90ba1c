// Where /chap is stricter than CHAP's reference. What the two share is compared in the Python client's tests.
import { afterEach, expect, test } from "vitest";
import { digestOf } from "@/lib/chap/link";
import { expireReviews } from "@/lib/reviews/expire-reviews";
import { getReviewDetail } from "@/lib/reviews/get-review-detail";
import { caller, createTestWorkspace, operator, router, services } from "@/test/workspace";

const TRANSFER = { tool: "transfer", args: { amount: 100 }, tool_call_id: "c1" };
const amountTo = (value) => [{ op: "replace", path: "/args/amount", value }];
const above = (value) => [{ path: "/amount", op: "gt", value }];

const post = (key, body) =>
  router.request("/chap", { method: "POST", headers: { authorization: `Bearer ${key}` }, body });

let ws: Awaited<ReturnType<typeof createTestWorkspace>>;
afterEach(async () =>
  expect((await ws.auditor.get("/chain/verify?full=true")).body).toMatchObject({ ok: true }),
);

/** The result, or the error's code. */
async function send({ key, participant }, method: string, params = {}) {
  const envelope = {
    jsonrpc: "2.0",
    id: 1,
    method,
    params: { workspace: ws.id, from: participant, ...params },
  };
  const { result, error } = await (await post(key, JSON.stringify(envelope))).json();
  return result ?? error.code;
}

async function open(artefact: unknown = TRANSFER, terms = {}, agent = ws.agent) {
  const { task_id } = await send(agent, "task.create", {
    kind: "work",
    input: {},
    assignee: agent.participant,
  });
  const { state } = await send(agent, "review.request", {
    task_id,
    artefact,
    to: `workspace:${ws.id}`,
    ...terms,
  });
  return { task_id, state, approved_artefact_digest: digestOf(artefact) };
}

const reviewOf = async ({ task_id }) => (await ws.auditor.get(`/reviews/${task_id}`)).body;

async function relayAs(participant: string) {
  const { key } = (await operator.post(`${ws.base}/keys`, { participant: "service:bridge", relay: true }))
    .body;
  await send({ key, participant }, "participant.join", { type: "human" });
  return { ...caller(key), participant };
}

test("a key speaks only as its holder, in its own workspace, and cannot pass itself off as a relay", async () => {
  ws = await createTestWorkspace();
  const task = await open();
  expect((await post("csk_unknown", "{}")).status).toBe(401);
  expect(await send(ws.agent, "decide.approve", { ...task, from: ws.sam.participant })).toBe(-32011);
  expect(await send(ws.agent, "decide.approve", { ...task, relayed_by: "agent:payer" })).toBe(-32011);
  expect(await send(ws.auditor, "decide.approve", task)).toBe(-32011);
  expect(await send({ ...operator, participant: "service:operator" }, "audit.read")).toBe(-32011);
  expect(await send((await createTestWorkspace()).sam, "decide.approve", task)).toBe(-32602);
  expect(await send(ws.admin, "countersign.resume")).toBe(-32601);
  expect((await reviewOf(task)).status).toBe("pending");
  expect((await ws.chain()).filter(({ envelope }) => envelope.method === "countersign.refused")).toHaveLength(
    2,
  );
});

test.each([
  ["{", -32700],
  ["[]", -32600],
  ['{"jsonrpc":"2.0","method":"constructor"}', -32601],
  ['{"jsonrpc":"2.0","method":"task.create","params":[]}', -32602],
  ['{"jsonrpc":"2.0","method":"task.create","params":{"input":0.5}}', -32602],
  [`{"jsonrpc":"2.0","method":"task.create","params":{"input":${"[".repeat(70)}${"]".repeat(70)}}}`, -32600],
])("%s gets %i", async (body, code) => {
  ws = await createTestWorkspace();
  expect((await (await post(ws.agent.key, body)).json()).error.code).toBe(code);
});

test("an agent reads and touches only its own tasks", async () => {
  ws = await createTestWorkspace();
  const [own, others] = [await open(), await open({ secret: 1 }, {}, ws.otherAgent)];
  expect(await send(ws.agent, "control.cancel", others)).toBe(-32602);
  expect((await send(ws.agent, "audit.read")).entries.map(({ envelope }) => envelope.method)).toEqual([
    "task.create",
    "review.request",
  ]);
  expect((await send(ws.agent, "audit.read", { filter: { task_id: others.task_id } })).entries).toEqual([]);
  expect((await send(ws.sam, "audit.read", { filter: { task_id: own.task_id } })).entries).toHaveLength(1);
  expect((await send(ws.agent, "workspace.describe")).members).toMatchObject([{ uri: "agent:payer" }]);
  expect(await send(ws.agent, "audit.verify_chain")).toBe(-32011);
  expect(await send(ws.sam, "audit.verify_chain")).toMatchObject({ ok: true, status: "verified" });
});

test("the rules judge what is handed in, whatever the agent asks for or adds", async () => {
  ws = await createTestWorkspace([
    { name: "Huge", action: "deny", when: above(9000) },
    { name: "Large", action: "review", when: above(1000), approvals: 2 },
    { name: "Small", action: "allow", when: above(0) },
  ]);
  const transfer = (amount) => ({ ...TRANSFER, args: { amount } });
  expect((await open(transfer(9999))).state).toBe("declined");
  expect((await open(transfer(5))).state).toBe("completed");
  expect((await open(transfer(5), { to: ws.kim.participant })).state).toBe("review_requested");
  expect((await open({ ...transfer(9999), padding: 1 })).state).toBe("declined");

  const large = await open(transfer(5000), { rule: "quorum:1", countersign: { requirements: [] } });
  expect(await send(ws.sam, "decide.approve", large)).toEqual({ state: "review_requested" });
  expect(await send(ws.sam, "decide.approve", large)).toBe(-32011);
  expect(await send(ws.kim, "decide.override", { ...large, diff: amountTo(9999), rationale: "More" })).toBe(
    -32011,
  );
  expect(
    (await send(ws.kim, "decide.override", { ...large, diff: amountTo(5), rationale: "Less" })).state,
  ).toBe("review_requested");
  expect(await send(ws.sam, "decide.approve", { task_id: large.task_id })).toBe(-32074);
  expect(
    await send(ws.sam, "decide.approve", { ...large, approved_artefact_digest: digestOf(transfer(5)) }),
  ).toEqual({ state: "completed" });
});

test("work that nobody reviewed is never approved, and neither is work swapped after a vote", async () => {
  ws = await createTestWorkspace();
  const { task_id } = await send(ws.agent, "task.create", {
    kind: "transfer",
    input: TRANSFER,
    assignee: "agent:payer",
  });
  await send(ws.agent, "task.complete", { task_id, output: TRANSFER });
  expect((await ws.agent.get(`/requests/${task_id}?wait=0.2`)).body.status).toBe("pending");
  expect((await ws.agent.post(`/reviews/${task_id}/claim`, { claimant: "a" })).status).toBe(409);

  const task = await open(TRANSFER, { rule: "quorum:2" });
  await send(ws.sam, "decide.approve", task);
  await send(ws.agent, "task.update", { ...task, state: "in_progress" });
  await send(ws.agent, "review.request", {
    ...task,
    artefact: { amount: 9 },
    to: `workspace:${ws.id}`,
    rule: "quorum:2",
  });
  expect(await send(ws.kim, "decide.approve", task)).toBe(-32074);
  expect((await reviewOf(task)).approvers).toEqual([]);
});

test("nobody approves their own work, past a deadline, or during a stop", async () => {
  ws = await createTestWorkspace();
  expect(await send(ws.sam, "decide.approve", await open(TRANSFER, {}, ws.sam))).toBe(-32011);
  const late = await open(TRANSFER, { deadline: "2020-01-01T01:00:00+01:00" });
  expect(await send(ws.sam, "decide.approve", late)).toBe(-32010);
  await expireReviews(services);
  expect((await reviewOf(late)).status).toBe("expired");
  await ws.admin.put(`${ws.base}/stop`, { reason: "Incident" });
  expect(await send(ws.sam, "decide.approve", await open())).toBe(-32011);
});

test("a submitted call is only decided, abstained from or cancelled, under the REST door's rules", async () => {
  ws = await createTestWorkspace();
  const tools = { transfer: { parameters: { properties: { amount: { maximum: 500 } } } } };
  const review = await ws.submit(undefined, { tools });
  const task = { task_id: review.id, approved_artefact_digest: review.digest };
  const edit = (diff) => send(ws.sam, "decide.override", { ...task, diff, rationale: "Why" });

  expect(await send(ws.agent, "task.update", { ...task, state: "in_progress" })).toBe(-32011);
  expect(await send(ws.agent, "review.request", { ...task, artefact: {}, to: "agent:payer" })).toBe(-32011);
  expect(
    await send(ws.agent, "escalate.raise", {
      original_task_id: review.id,
      new_task: { assignee: "agent:payer" },
    }),
  ).toBe(-32011);
  expect(await send(ws.sam, "decide.approve", { task_id: review.id })).toBe(-32602);
  expect(await send(ws.sam, "decide.reject", task)).toBe(-32602);
  expect(await edit(amountTo(900))).toBe(-32602);
  expect(await edit([{ op: "replace", path: "/tool", value: "other" }])).toBe(-32011);
  expect(await send(ws.kim, "abstain.declare", { ...task, reason: "Mine" })).toEqual({
    state: "review_requested",
  });
  expect(await edit(amountTo(50))).toMatchObject({ state: "completed", applied: { args: { amount: 50 } } });
  expect((await ws.results(review)).approvals.c1.override_args.amount).toBe(50);
  expect(await send(ws.agent, "control.cancel", { task_id: (await ws.submit()).id })).toEqual({
    state: "cancelled",
  });
});

test.each([
  ["Dear Sam", { value: "Dear Sam" }, { value: "Hello" }, ""],
  [{ draft: "a" }, { draft: "a" }, { draft: "b" }, "/draft"],
  [TRANSFER, TRANSFER.args, { amount: 50 }, "/args/amount"],
])(
  "an artefact of any shape is queued, and edited in its own terms: %j",
  async (artefact, shown, edited, path) => {
    ws = await createTestWorkspace();
    await open(artefact);
    const [review] = (await ws.sam.get("/pending")).body.reviews;
    expect(review.args).toEqual(shown);
    await ws.sam.decide(review, { decision: "edit", args: edited, rationale: "Better" });
    expect((await ws.envelopesOf(review)).at(-1).params.diff).toMatchObject([{ path }]);
    expect(JSON.parse((await ws.sam.get("/overrides/export")).text)).toMatchObject({
      before: shown,
      after: edited,
    });
  },
);

test("an idempotency key finds the first task, for its own agent alone", async () => {
  ws = await createTestWorkspace();
  const create = (agent) =>
    send(agent, "task.create", { kind: "k", input: 1, assignee: agent.participant, idempotency_key: "once" });
  const [first, again, others] = await Promise.all([ws.agent, ws.agent, ws.otherAgent].map(create));
  expect(again).toEqual(first);
  expect(others.task_id).not.toBe(first.task_id);
});

test("a relayed task is a record only: never queued, claimed, judged or a precedent", async () => {
  ws = await createTestWorkspace([{ name: "None", tool: "transfer", action: "deny", when: above(500) }]);
  const [agent, sam] = [await relayAs("agent:payer"), await relayAs("human:sam@example.org")];
  expect((await open({ ...TRANSFER, args: { amount: 900 } }, {}, agent)).state).toBe("review_requested");
  const [approved, denied] = [await open(TRANSFER, {}, agent), await open(TRANSFER, {}, agent)];
  expect((await ws.sam.get("/pending")).body.reviews).toEqual([]);
  expect(await send(ws.sam, "decide.approve", approved)).toBe(-32011);
  expect(await send(sam, "decide.approve", approved)).toEqual({ state: "completed" });
  await send(sam, "decide.reject", denied);

  for (const { post, get } of [ws.agent, agent]) {
    expect((await post(`/reviews/${approved.task_id}/claim`, { claimant: "a" })).status).toBeGreaterThan(400);
    expect((await get(`/requests/${approved.task_id}`)).status).toBe(404);
  }
  const real = await ws.submit(TRANSFER.args);
  const detail = await getReviewDetail(await ws.sam.context(), real);
  expect([detail.earlier, detail.twins.denied]).toEqual([[], undefined]);
  expect((await ws.auditor.get("/insights")).body).toMatchObject({
    person: { days: [] },
    relay: { total: { approve: 1, deny: 1 } },
  });
  expect((await ws.auditor.get("/chain/export?format=csv&by=relay")).text).toContain(
    "example.org (relayed by service:bridge)",
  );
});

test("a relay gains nothing over other tasks, and joining grants nothing", async () => {
  ws = await createTestWorkspace();
  const [sam, guest] = [await relayAs("human:sam@example.org"), await relayAs("human:guest@example.org")];
  const submitted = await ws.submit();
  for (const task of [await open(), { task_id: submitted.id, approved_artefact_digest: submitted.digest }])
    expect(await send(sam, "decide.approve", task)).toBe(-32602);
  expect(
    await send({ ...guest, participant: "service:policy" }, "participant.join", { type: "service" }),
  ).toBe(-32011);
  expect((await send(guest, "audit.read")).entries).toEqual([]);
  expect((await guest.post("/requests", {})).status).toBe(403);
  expect((await operator.post(`${ws.base}/keys`, { participant: guest.participant })).status).toBe(422);

  await send(sam, "participant.leave");
  expect(await send(sam, "task.create", { kind: "k", input: 1, assignee: sam.participant })).toBe(-32011);
  expect(await send(ws.sam, "decide.approve", await open())).toEqual({ state: "completed" });
});

test("an override cannot nest an artefact deeper than an entry holds, and may be under any key", async () => {
  ws = await createTestWorkspace();
  const nested = (depth) => (depth === 0 ? 1 : { "\0": nested(depth - 1) });
  const task = await open(nested(10));
  const deepen = (depth) => {
    const diff = [{ op: "replace", path: "/\0".repeat(10), value: nested(depth) }];
    return send(ws.sam, "decide.override", { ...task, diff, rationale: "Deeper" });
  };
  expect(await deepen(53)).toBe(-32600);
  expect((await deepen(51)).state).toBe("completed");
});
