import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/value";
import { call, createTestWorkspace } from "@/test/workspace";

async function decidedWorkspace() {
  const ws = await createTestWorkspace([
    { name: "Reads", tool: "read", action: "allow" },
    { name: "Orders", tool: "order", action: "review", approvals: 2 },
  ]);
  const submit = (tool, args) => ws.submit(undefined, { approvals: [call(args, "c1", tool)] });
  const change = async (person, { id, digest }, args, more) => {
    const edit = { decision: "edit", digest, args: parseJson(args), rationale: "Why", ...more };
    return (await person.post(`/reviews/${id}/decision`, stringifyJson(edit))).body;
  };

  const order = await submit("order", '{"lines":[{"n":1},{"n":2}],"rate":0.10}');
  const once = await change(ws.sam, order, '{"lines":[{"n":3},{"n":4}],"rate":0.10}', { tags: ["n", "n"] });
  await change(ws.kim, once, '{"lines":[{"n":3},{"n":4}],"rate":0.20}', { intent_preserved: false });
  await ws.sam.decide(await ws.submit(), { decision: "deny", rationale: "No", tags: ["n", "payee"] });
  const asked = await ws.submit(undefined, { approvals: [], calls: [call({}, "c1", "ask")] });
  await ws.sam.decide(asked, { decision: "answer", result: "Yes" });
  await submit("read", {});
  await ws.submit();
  return ws;
}

test("people's decisions are counted apart from the rules', each argument and tag once for each", async () => {
  const ws = await decidedWorkspace();
  const { body } = await ws.auditor.get("/insights");
  expect(body).toMatchObject({
    person: {
      total: { approve: 0, edit: 2, answer: 1, deny: 1 },
      tools: [{ name: "order", edit: 2 }, { name: "ask" }, { name: "transfer" }],
    },
    rule: { total: { approve: 1, edit: 0, answer: 0, deny: 0 } },
    paths: [
      { name: "lines[].n", count: 1 },
      { name: "rate", count: 1 },
    ],
    tags: [
      { name: "n", count: 2 },
      { name: "payee", count: 1 },
    ],
    intents: [
      { name: "preserved", count: 1 },
      { name: "changed", count: 1 },
    ],
  });
  expect(body.waits.reduce((sum, { count }) => sum + count, 0)).toBe(4);
  expect((await ws.auditor.get("/insights?tool=ask")).body.person.total).toMatchObject({
    edit: 0,
    answer: 1,
  });
});

test("with no decisions there is no time to decision", async () => {
  const { body } = await (await createTestWorkspace()).auditor.get("/insights");
  expect(body).toMatchObject({ median_wait_ms: null, person: { days: [] }, tags: [] });
});

test("an override's line has the arguments as that person found and left them, digit for digit", async () => {
  const ws = await decidedWorkspace();
  const lines = (await ws.auditor.get("/overrides/export")).text.trim().split("\n");
  expect(lines).toHaveLength(3);
  const second =
    '"before":{"lines":[{"n":3},{"n":4}],"rate":0.10},"after":{"lines":[{"n":3},{"n":4}],"rate":0.20}';
  expect(lines[1]).toContain(second);
  expect(JSON.parse(lines[2])).toMatchObject({ decision: "answer", result: "Yes", tool: "ask" });
  expect((await ws.auditor.get("/overrides/export?intent=changed")).text).toBe(`${lines[1]}\n`);
});

test.each(["/insights", "/overrides/export", "/chain/export"])(
  "%s is not for agents, and takes no misspelt filter",
  async (path) => {
    const ws = await createTestWorkspace();
    expect((await ws.agent.get(path)).status).toBe(403);
    expect((await ws.auditor.get(`${path}?tol=transfer`)).body.detail).toContain("tol");
  },
);
