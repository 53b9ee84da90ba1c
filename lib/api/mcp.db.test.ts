import { expect, test } from "vitest";
import { createTestWorkspace, router } from "@/test/workspace";

async function mcp(key, method, paramsJson = "{}") {
  const response = await router.request("/api/mcp", {
    method: "POST",
    headers: {
      authorization: `Bearer ${key}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${paramsJson}}`,
  });
  return response.ok ? JSON.parse((await response.text()).match(/{.*}/)[0]).result : response.status;
}

test("MCP takes an agent's key, and has no tool that decides", async () => {
  const ws = await createTestWorkspace();
  expect((await mcp(ws.agent.key, "tools/list")).tools.map(({ name }) => name)).toEqual([
    "request_approval",
    "wait_for_decision",
    "memory_search",
    "memory_remember",
    "memory_context",
  ]);
  expect([await mcp(ws.admin.key, "tools/list"), await mcp("csk_unknown", "tools/list")]).toEqual([403, 401]);
});

test("MCP keeps a call's digits and keys, and shows no other agent's request", async () => {
  const ws = await createTestWorkspace([{ name: "All", action: "allow" }]);
  const args = '{"id":2512292042121000001,"rate":0.10,"__proto__":1}';
  const asked = await mcp(
    ws.agent.key,
    "tools/call",
    `{"name":"request_approval","arguments":{"tool_name":"t","args":${args}}}`,
  );
  expect(asked.content[0].text).toContain(`"run":true,"args":${args}`);

  const { request_id } = JSON.parse(asked.content[0].text);
  const waiting = JSON.stringify({ name: "wait_for_decision", arguments: { request_id } });
  expect(await mcp(ws.otherAgent.key, "tools/call", waiting)).toMatchObject({ isError: true });
});

test("MCP refuses another site's page", async () => {
  const headers = {
    authorization: `Bearer ${(await createTestWorkspace()).agent.key}`,
    origin: "https://example.org",
  };
  expect((await router.request("/api/mcp", { method: "POST", headers, body: "{}" })).status).toBe(403);
});

test("MCP's memory tools recall a denial and a note, in the scope that was named", async () => {
  const ws = await createTestWorkspace();
  const use = async (name, input) => {
    const { content, isError } = await mcp(
      ws.agent.key,
      "tools/call",
      JSON.stringify({ name, arguments: input }),
    );
    return isError ? "refused" : JSON.parse(content[0].text);
  };
  const { review_id } = await use("request_approval", { tool_name: "drop", args: {}, scope: "ops" });
  await ws.sam.decide((await ws.sam.get(`/reviews/${review_id}`)).body, {
    decision: "deny",
    rationale: "Never",
  });
  expect((await use("memory_context", { query: "drop it", scope: "ops" })).content).toContain("Why: Never");

  const { records } = await use("memory_remember", { text: "Do not drop tables" });
  expect((await use("memory_search", { query: "drop" })).hits.map((hit) => hit.memory)).toEqual(records);
  expect(await use("memory_remember", { text: "Drop them", kind: "precedent" })).toBe("refused");
});
