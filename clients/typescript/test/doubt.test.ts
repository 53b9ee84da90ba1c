import { createServer } from "node:http";
import { MemorySaver } from "@langchain/langgraph";
import { Agent, RunState, run, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { createAgent, FakeToolCallingModel, tool } from "langchain";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { listenOnLoopback } from "@/test/loopback";
import { BadAnswerError, Countersign, gate } from "../src/index.js";
import { LangChainApprovals } from "../src/langchain.js";
import { AgentApprovals } from "../src/openai-agents.js";
import { decideNext, nextReview, runOf, withWorkspaces } from "./workspace";

setTracingDisabled(true);
const here = withWorkspaces();
const APPROVE = { decision: "approve" };

function gated(work = vi.fn(), settings = {}) {
  return { work, transfer: gate(new Countersign(settings), { tool: "transfer", parameters: {} }, work) };
}

test("two workers with one key share one review, and one run", async () => {
  const { work, transfer } = gated();
  const workers = Promise.allSettled([1, 2].map(() => transfer({ amount: 1 }, { key: "invoice-1" })));
  await decideNext(here, APPROVE);
  expect((await workers).map((each) => each.reason?.code).sort()).toEqual(["already_claimed", undefined]);
  expect(work).toHaveBeenCalledOnce();
});

test("what runs is what was approved, though the caller's object changes and the server is killed", async () => {
  const [{ work, transfer }, args] = [gated(), { amount: 1 }];
  const waiting = transfer(args);
  await nextReview(here);
  args.amount = 9000;
  await here.server.stop("SIGKILL");
  await here.server.start();
  await Promise.all([waiting, decideNext(here, APPROVE)]);
  expect(work.mock.calls).toEqual([[{ amount: 1 }]]);
});

test("a failure is reported and thrown, and an abort withdraws the call", async () => {
  const { transfer } = gated(vi.fn().mockRejectedValue(new Error("The bank is down.")));
  const failing = expect(transfer({})).rejects.toThrow("The bank is down.");
  const review = await decideNext(here, APPROVE);
  await failing;
  expect((await runOf(here, review)).status).toBe("failed");

  const leaving = new AbortController();
  const aborted = expect(transfer({}, { signal: leaving.signal })).rejects.toThrow(/abort/);
  const abandoned = await nextReview(here);
  leaving.abort();
  await aborted;
  expect(await here.ws.statusOf(abandoned)).toBe("cancelled");
});

test("an edit to a number that JavaScript would round does not run", async () => {
  const { work, transfer } = gated();
  const refused = expect(transfer({ id: 1 })).rejects.toThrow("2512292042121000001");
  const { id, digest } = await nextReview(here);
  const edit = `{"decision":"edit","digest":"${digest}","rationale":"Why","args":{"id":2512292042121000001}}`;
  await here.sam.api.text("POST", `/reviews/${id}/decision`, edit);
  await refused;
  expect(work).not.toHaveBeenCalled();
});

const review = {
  id: "tsk_1",
  tool_name: "transfer",
  tool_call_id: "0",
  args: { amount: 1 },
  status: "approved",
  url: "",
};
const resolved = (result: unknown, changes = {}) =>
  JSON.stringify({
    id: "req_1",
    status: "resolved",
    reviews: [{ ...review, ...changes }],
    results: { approvals: { 0: result }, metadata: {} },
  });
const APPROVED = { kind: "tool-approved" };
const GRANTED = '{"id":"tsk_1","run":{"status":"unknown"}}';

test.each([
  ["a sound answer, for comparison", resolved(APPROVED), GRANTED, true],
  ["a page of HTML", "<html>", GRANTED, false],
  ["true for an approval", resolved(true), GRANTED, false],
  ["no result", resolved(undefined), GRANTED, false],
  ["a misspelt edit", resolved({ ...APPROVED, overide_args: {} }), GRANTED, false],
  ["an approval of other arguments", resolved(APPROVED, { args: { amount: 2 } }), GRANTED, false],
  ["an approval of a denied call", resolved(APPROVED, { status: "denied" }), GRANTED, false],
  ["a claim that is not granted", resolved(APPROVED), "{}", false],
])("a server that gives %s", async (_, answer, claim, runs) => {
  const server = createServer((request, response) =>
    response.end(request.url.endsWith("/requests") ? answer : claim),
  );
  const port = await listenOnLoopback(server);
  onTestFinished(() => void server.close().closeAllConnections());
  const { work, transfer } = gated(vi.fn(), { url: `http://127.0.0.1:${port}` });
  expect((await transfer({ amount: 1 }).catch((error) => error)) instanceof BadAnswerError).toBe(!runs);
  expect(work).toHaveBeenCalledTimes(runs ? 1 : 0);
});

test("a LangChain checkpoint resumed twice runs its tool once, and its failure is reported", async () => {
  const work = vi.fn().mockRejectedValue(new Error("The bank is down."));
  const transfer = tool(work, { name: "transfer", description: "Pay", schema: z.object({}) });
  const approvals = new LangChainApprovals(new Countersign(), [transfer]);
  const model = new FakeToolCallingModel({ toolCalls: [[{ name: "transfer", args: {}, id: "c1" }], [], []] });
  const agent = createAgent({
    model,
    tools: [transfer],
    middleware: approvals.middleware,
    checkpointer: new MemorySaver(),
  });
  const thread = { configurable: { thread_id: "t" } };
  const paused = await agent.invoke({ messages: "Pay" }, thread);
  const { config } = await agent.graph.getState(thread);

  const [command, decided] = await Promise.all([approvals.decide(paused), decideNext(here, APPROVE)]);
  await agent.invoke(command, config).catch(() => {});
  const again = await agent.invoke(await approvals.decide(paused), config);
  expect(work).toHaveBeenCalledOnce();
  expect(JSON.stringify(again.messages)).toContain("already_claimed");
  expect((await runOf(here, decided)).status).toBe("failed");
});

test("a saved OpenAI Agents state runs its tool once, and not at all if approved some other way", async () => {
  const [execute, approvals] = [vi.fn(), new AgentApprovals(new Countersign())];
  const tools = [approvals.tool({ name: "transfer", description: "Pay", parameters: z.object({}), execute })];
  const done = Array.from({ length: 3 }, () => [assistantMessage("Done.")]);
  const agent = new Agent({
    name: "Payer",
    tools,
    model: new ScriptedModel([[functionCall("transfer", {}, { callId: "c1" })], ...done]),
  });
  const saved = (await run(agent, "Pay")).state.toString();

  const bypassed = await RunState.fromString(agent, saved);
  bypassed.approve(bypassed.getInterruptions()[0]);
  await run(agent, bypassed);
  expect(execute).not.toHaveBeenCalled();

  const resume = async () =>
    run(agent, await approvals.decide(await RunState.fromString(agent, saved), { key: "run-1" }));
  await Promise.all([resume(), decideNext(here, APPROVE)]);
  await resume();
  expect(execute).toHaveBeenCalledOnce();
});
