// Every limit that the docs state, on the built server with a small heap.
import { afterAll, beforeAll, expect, test } from "vitest";
import { createWorkspace, type Workspace } from "@/test/served-workspace";
import { launchServer, OPERATOR_KEY, type Server } from "@/test/server";
import { COSTLY, listOf, MIB, nested, objectOf, requestOf, textOf } from "./bodies";

const HEAP_MB = 256;
/** Room for a loaded machine, and none for work that grows faster than its input. bench/limits.ts has the times. */
const QUICKLY_MS = 15_000;

let server: Server;
let ws: Workspace;
let sam: Awaited<ReturnType<Workspace["addPerson"]>>;
let review: { id: string; digest: string };

beforeAll(async () => {
  server = await launchServer({
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}`, COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS: "true" },
  });
  ws = await createWorkspace(server.url);
  sam = await ws.addPerson("sam");
  review = await ws.submit();
});
afterAll(() => server.remove());

async function send(key, route, body?, headers = {}) {
  const [method, path] = route.split(" ");
  const isJson = body?.constructor === Object;
  const response = await fetch(server.url + path, {
    method,
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json", ...headers },
    body: isJson ? JSON.stringify(body) : body,
    duplex: "half",
    signal: AbortSignal.timeout(QUICKLY_MS),
  });
  return `${response.status} ${await response.text()}`;
}

const long = (length) => "x".repeat(length);
const call = { tool_name: "t", tool_call_id: "c1", args: {} };
const rule = { name: "r", action: "review" };
const submit = (body, headers?) => send(ws.agent.key, "POST /api/v1/requests", body, headers);
const submitWith = (extras) => submit({ approvals: [call], ...extras });
const decide = (decision, { id, digest } = review) =>
  send(sam.api.key, `POST /api/v1/reviews/${id}/decision`, {
    digest,
    decision: "deny",
    rationale: "r",
    ...decision,
  });
const edit = (value, call = review) => decide({ decision: "edit", args: { a: JSON.parse(value) } }, call);
const operate = (method, path, body) =>
  send(OPERATOR_KEY, `${method} /api/v1/workspaces/${ws.id}${path}`, body);
const memory = (path, body) => send(ws.agent.key, `POST /api/memory/v1${path}`, { scope_id: "s", ...body });
const chap = (key, method, params) =>
  send(key, "POST /chap", { jsonrpc: "2.0", id: 1, method, params: { workspace: ws.id, ...params } });
const createTask = (value) =>
  chap(ws.agent.key, "task.create", {
    from: "agent:payer",
    assignee: "agent:payer",
    kind: "t",
    input: JSON.parse(value),
  });

async function override(value, diff) {
  const { id, digest } = await ws.submit(`{"a":${value},"b":0}`);
  const params = {
    from: sam.participant,
    task_id: id,
    approved_artefact_digest: digest,
    rationale: "r",
    diff,
  };
  return chap(sam.api.key, "decide.override", params);
}

function callsWithArgsAsText(value, count) {
  return Array.from({ length: count }, (_, i) => ({
    ...call,
    tool_call_id: `c${i}`,
    args: `{"a":${value}}`,
  }));
}

async function* chunks(count) {
  for (let i = 0; i < count; i++) yield Buffer.alloc(MIB, " ");
}

const toAndFro = [
  { op: "move", from: "/args/b", path: "/args/c" },
  { op: "move", from: "/args/c", path: "/args/b" },
];

test.each(COSTLY)("a body of %s is refused", async (_, body, cause) => {
  const answer = await submit(body());
  expect(answer).toMatch(/^(413|422) /);
  expect(answer).toMatch(cause);
});

test.each(["/api/v1/requests", "/chap", "/api/mcp", "/api/memory/v1/memory/remember"])(
  "%s refuses over 8 MiB, and over a million values",
  async (path) => {
    expect(await send(ws.agent.key, `POST ${path}`, " ".repeat(8 * MIB + 1))).toMatch(/^413 .*8 MiB/);
    expect(await send(ws.agent.key, `POST ${path}`, listOf("[]", 2.7e6))).toMatch(/1,000,000 values/);
  },
);

// biome-ignore format: a table
test.each([
  ["8 MiB with no declared length", () => submit(chunks(9), { connection: "close" }), /^413 .*8 MiB/],
  ["1,000 calls", () => submit(requestOf("0", 1001)), /^422 .*1,?000/],
  ["1,000 calls, by far", () => submit(requestOf("0", 60_000)), /^422 .*1,?000/],
  ["the values of a body, in arguments sent as text", () => submit({ approvals: callsWithArgsAsText(listOf("0", 400_000), 8) }), /^413 .*1,000,000 values/],
  ["16 MiB with decimals spelled out", () => submit(requestOf(`{"${long(9000)}":${listOf("0.5", 100)}}`, 20)), /^413 .*16 MiB/],
  ["1 MiB in a call", () => submit(requestOf(textOf(MIB))), /^413 .*1 MiB/],
  ["60 levels of arguments", () => submit(requestOf(nested(61))), /^422 .*64 levels/],
  ["1 MiB of schema", () => submitWith({ tools: { t: { parameters: { title: long(MIB) } } } }), /^413 .*tools.*1 MiB/],
  ["1 MiB of metadata", () => submitWith({ metadata: { c1: long(MIB) } }), /^413 .*metadata.*1 MiB/],
  ["a tool's name", () => submit({ approvals: [{ ...call, tool_name: long(257) }] }), /^422 .*tool_name.*256/],
  ["a call's id", () => submit({ approvals: [{ ...call, tool_call_id: long(1025) }] }), /^422 .*tool_call_id.*1,?024/],
  ["a run's id", () => submitWith({ run_id: long(257) }), /^422 .*run_id.*256/],
  ["a conversation's id", () => submitWith({ conversation_id: long(257) }), /^422 .*conversation_id.*256/],
  ["a scope", () => submitWith({ scope: long(257) }), /^422 .*scope.*256/],
  ["an idempotency key", () => submit({ approvals: [call] }, { "idempotency-key": long(257) }), /^422 .*Idempotency-Key.*256/],
  ["a year's expiry", () => submitWith({ expires_in: 365 * 86_400 + 1 }), /^422 .*expires_in/],
  ["a page of pending calls", () => send(ws.agent.key, "GET /api/v1/pending?limit=1001"), /^422 .*limit/],
  ["a rationale", () => decide({ rationale: long(10_001) }), /^422 .*rationale.*10,000/],
  ["20 tags", () => decide({ tags: Array(900_000).fill("t") }), /^422 .*tags.*20/],
  ["a tag", () => decide({ tags: [long(65)] }), /^422 .*tags.*64/],
  ["1 MiB in an edit", () => edit(textOf(7 * MIB)), /^413 .*1 MiB/],
  ["1 MiB in an edit, of small values", () => edit(listOf("[0]", 490_000)), /^413 .*1 MiB/],
  ["64 levels in an edit", () => edit(nested(65)), /^422 .*64 levels/],
  ["100,000 values in an edited call", () => edit(listOf("0", 100_001)), /^422 .*100,?000 values/],
  ["1 MiB in a CHAP envelope", () => createTask(objectOf(200_000)), /"error".*1 MiB/],
  ["64 levels in a CHAP envelope", () => createTask(nested(65)), /"error".*64 levels/],
  ["1,000 operations in a patch", () => override("0", Array(501).fill(toAndFro).flat()), /"error".*1,?000/],
  ["the moves in a patch", () => override(listOf("0", 99_000), Array(500).fill(toAndFro).flat()), /"error".*moves/],
  ["200 rules", () => operate("PUT", "/policy", { rules: Array(201).fill(rule) }), /^422 .*rules.*200/],
  ["a password", () => operate("POST", "/members", { email: "a@example.org", name: "A", role: "reviewer", password: long(129) }), /^422 .*128/],
  ["a memory's text", () => memory("/memory/remember", { kind: "note", text: long(8193) }), /^422 .*text.*8,?192/],
  ["a memory's kind", () => memory("/memory/remember", { kind: long(129), text: "t" }), /^422 .*kind.*128/],
  ["a memory's reason", () => memory("/memory/remember", { kind: "note", text: "t", reason: long(513) }), /^422 .*reason/],
  ["a memory's scope", () => memory("/scope-bindings/resolve", { explicit_scope_id: long(257) }), /^422 .*scope.*256/],
  ["the hits of a search", () => memory("/memory/search", { query: "q", limit: 51 }), /^422 .*limit.*50/],
  ["a context packet", () => memory("/context/prepare", { query: "q", max_bytes: 32_769 }), /^422 .*max_bytes/],
  ["a memory query", () => memory("/memory/search", { query: long(7 * MIB) }), /^422 .*query.*8,?192/],
  ["a captured event", () => memory("/sources/content", { source_id: "a", content: long(200_001) }), /^422 .*content.*200,?000/],
])("past the limit on %s, the cause is named", async (_, attempt, refusal) => {
  expect((await attempt()).slice(0, 1000)).toMatch(refusal);
});

test("a workspace has at most 20 destinations", async () => {
  // It has no calls, so nothing is ever sent.
  const { id } = await createWorkspace(server.url);
  const add = () => send(OPERATOR_KEY, `POST /api/v1/workspaces/${id}/webhooks`, { target: server.url });
  for (let i = 0; i < 20; i++) expect(await add()).toMatch(/^201 /);
  expect(await add()).toMatch(/^422 .*20/);
});

test("nothing that was refused was kept, and what is just within the limits is taken", async () => {
  const { reviews } = await sam.api.json("GET", "/pending");
  expect(reviews.filter(({ tool_name }) => tool_name === "t")).toEqual([]);
  expect(await ws.statusOf(review)).toBe("pending");
  for (const body of [requestOf(textOf(MIB - 1000)), requestOf(nested(60)), requestOf("0", 1000)]) {
    expect((await ws.agent.json("POST", "/requests", body)).status).toBe("pending");
  }
  expect(await sam.api.json("GET", "/chain/verify")).toMatchObject({ ok: true });
});
