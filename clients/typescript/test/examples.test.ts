// Each example, with its real framework on an offline model, against the built server.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { MockLanguageModelV3 } from "ai/test";
import { FakeToolCallingModel } from "langchain";
import { describe, expect, test, vi } from "vitest";
import { decideNext, runOf, withWorkspaces } from "./workspace";

setTracingDisabled(true);
const here = withWorkspaces();
const PAYMENT = { amount: 100, to: "acct-7" };

/** Each returns all that was printed, and all that the model was told. */
const EXAMPLES = {
  gate: () => asProgram("gate"),
  mcp: () => asProgram("mcp"),

  ai() {
    const usage = { inputTokens: {}, outputTokens: {} };
    const call = {
      type: "tool-call",
      toolCallId: "c1",
      toolName: "transfer",
      input: JSON.stringify(PAYMENT),
    };
    const model = new MockLanguageModelV3({
      doGenerate: async ({ prompt }) => {
        const first = prompt.length === 1;
        const content = [first ? call : { type: "text", text: JSON.stringify(prompt.at(-1)) }];
        return { content, finishReason: { unified: first ? "tool-calls" : "stop" }, usage, warnings: [] };
      },
    });
    return paying("ai", model);
  },

  async "openai-agents"() {
    const model = new ScriptedModel([
      [functionCall("transfer", PAYMENT, { callId: "c1" })],
      [assistantMessage("Done.")],
    ]);
    return (await paying("openai-agents", model)) + JSON.stringify(model.calls.at(-1).request.input);
  },

  langchain: () =>
    paying(
      "langchain",
      new FakeToolCallingModel({ toolCalls: [[{ name: "transfer", args: PAYMENT, id: "c1" }], []] }),
    ),
};

async function asProgram(name: string) {
  const program = ["--import", "tsx", `clients/typescript/examples/${name}.ts`];
  return (await promisify(execFile)(process.execPath, program)).stdout;
}

async function paying(name: string, model: unknown) {
  const { pay } = await import(`../examples/${name}.ts`);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const answer = await pay(model);
  return [...log.mock.calls.flat(), answer].join("\n");
}

const executions = (output: string) => output.match(/^transfer ran: .*/gm) ?? [];

describe.each(Object.entries(EXAMPLES))("%s", (name, example) => {
  const claims = name !== "mcp";

  test("approved, it runs once", async () => {
    const [output, review] = await Promise.all([example(), decideNext(here, { decision: "approve" })]);
    expect(executions(output)).toEqual(["transfer ran: amount=100 to=acct-7"]);
    expect(await runOf(here, review)).toEqual(
      claims ? { status: "succeeded", args_differ: false } : undefined,
    );
    expect(review.editable).toBe(name !== "openai-agents");
  });

  test.skipIf(name === "openai-agents")("edited, it runs once with the new arguments", async () => {
    const edit = { decision: "edit", args: { amount: 49.99, to: "bob" }, rationale: "Above the limit" };
    const [output, review] = await Promise.all([example(), decideNext(here, edit)]);
    expect(executions(output)).toEqual(["transfer ran: amount=49.99 to=bob"]);
    if (claims) expect(await runOf(here, review)).toEqual({ status: "succeeded", args_differ: false });
    if (name === "ai" || name === "langchain")
      expect(output).toMatch(/A reviewer edited your call.*Above the limit/);
  });

  test("denied, it does not run and is told why", async () => {
    const [output] = await Promise.all([
      example(),
      decideNext(here, { decision: "deny", rationale: "Unknown payee" }),
    ]);
    expect(executions(output)).toEqual([]);
    expect(output).toContain("Unknown payee");
  });

  test("the docs show this very example", () => {
    const page = readFileSync(
      `docs/${name === "gate" ? "typescript-client" : name === "ai" ? "vercel-ai-sdk" : name}.md`,
      "utf8",
    );
    expect(page).toContain(readFileSync(`clients/typescript/examples/${name}.ts`, "utf8"));
  });
});
