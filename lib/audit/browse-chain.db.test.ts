import { expect, test } from "vitest";
import { call, createTestWorkspace, services, tamper } from "@/test/workspace";
import { countMatches, listEntries } from "./browse-chain";
import { listEntryChoices } from "./list-entry-choices";

async function everyMatch(ctx, filter) {
  const found = [];
  for (let cursor: number | undefined; cursor !== null; ) {
    const page = await listEntries(ctx, { ...filter, cursor });
    found.push(...page.items);
    cursor = page.next;
  }
  return found;
}

const calls = (count, argsOf) => Array.from({ length: count }, (_, i) => call(argsOf(i), `c${i}`));

test("pages of a filter hold each match once, newest first, and the count agrees", async () => {
  const ws = await createTestWorkspace();
  await ws.agent.post("/requests", { approvals: calls(250, (i) => ({ i })) });
  await ws.otherAgent.post("/requests", { approvals: [call()] });
  const [ctx, filter] = [await ws.auditor.context(), { agent: "agent:payer", method: "task.create" }];

  const wanted = (await ws.chain())
    .filter(({ envelope }) => envelope.method === "task.create" && envelope.params.from === "agent:payer")
    .map(({ seq }) => seq);
  expect((await everyMatch(ctx, filter)).map(({ seq }) => seq)).toEqual(wanted.reverse());
  expect(await countMatches(ctx, filter)).toBe(250);
});

test("a search for text ignores case, and takes no wildcards", async () => {
  const ws = await createTestWorkspace();
  await ws.submit({ memo: 'Say "100%" Ünï' });
  const ctx = await ws.auditor.context();
  expect(await everyMatch(ctx, { q: 'SAY "100%" ünï' })).toHaveLength(3);
  expect(await everyMatch(ctx, { q: "S_y%" })).toEqual([]);
});

test("dates are days in UTC, both ends included", async () => {
  const ws = await createTestWorkspace();
  const [ctx, chain] = [await ws.auditor.context(), await ws.chain()];
  const [since, until] = [chain[0], chain.at(-1)].map(({ arrived }) => arrived.slice(0, 10));
  expect(await countMatches(ctx, { since, until })).toBe(chain.length);
  expect(await countMatches(ctx, { until: "2020-01-01" })).toBe(0);
  expect(await countMatches(ctx, { since: "9999-12-31" })).toBe(0);
  await expect(countMatches(ctx, { since: "2027-02-30" })).rejects.toThrow(/since: Expected a date/);
});

test("the filters offer this workspace's values alone", async () => {
  const [ws, other] = [await createTestWorkspace(), await createTestWorkspace()];
  await ws.submit(undefined, { approvals: [call({}, "c1", "b"), call({}, "c2", "a"), call({}, "c3", "b")] });
  await other.submit();
  expect((await listEntryChoices(await ws.auditor.context())).tool).toEqual(["a", "b"]);
});

test.each([
  ["json", /"partial":true,"filter":\{"decision":"deny"\}/],
  ["jsonl", /"partial":true/],
  ["csv", /not a whole chain/],
])("a filtered %s export says that it is not a whole chain", async (format, notice) => {
  const ws = await createTestWorkspace();
  await ws.sam.decide(await ws.submit(), { decision: "deny", rationale: "Unknown payee" });
  const { text, headers } = await ws.auditor.get(`/chain/export?format=${format}&decision=deny`);
  expect(text).toMatch(notice);
  expect(text).toContain("Unknown payee");
  expect(text).not.toMatch(/task\.create|checkpoint/);
  expect(headers.get("content-disposition")).toContain("-partial");
});

test.each([
  "update facets set decision = 'approve' where HERE and decision = 'deny'",
  "delete from facets where HERE and decision = 'deny'",
  "insert into facets (workspace, seq, day, method) select workspace, 999, day, method from facets where HERE and seq = 0",
])("a full check finds an index that would hide or invent an entry: %s", async (statement) => {
  const ws = await createTestWorkspace();
  await ws.sam.decide(await ws.submit(), { decision: "deny", rationale: "No" });
  await services.signer.seal(ws.id);
  await tamper(statement.replace("HERE", `workspace = '${ws.id}'`));
  expect((await ws.auditor.get("/chain/verify?full=true")).body.code).toBe("table_mismatch");
});

test("pages that large entries cut short lose no match", async () => {
  const ws = await createTestWorkspace();
  for (let i = 0; i < 3; i++) await ws.submit({ text: `needle ${"é".repeat(400_000)}` });
  const ctx = await ws.auditor.context();
  for (const filter of [{ q: "needle" }, { tool: "transfer" }])
    expect(await everyMatch(ctx, filter)).toHaveLength(9);
});
