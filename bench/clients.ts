// The clients, MCP and memory. A rule allows each call, so that no reviewer's time is counted.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Countersign, gate } from "@/clients/typescript/src/index";
import { client } from "@/test/served-workspace";
import { nextArguments, withCallers } from "./support/caller";
import { percentile, report, reportP95 } from "./support/measure";
import type { Stage } from "./support/stage";
import { LARGE_NOTE } from "./writing";

const TOOL = "allowed_transfer";
const SIZES = [
  ["", ""],
  [", 500 kB of arguments", LARGE_NOTE],
] as const;
const CHAT = "Morning! The offsite went well, though the coach was late and Priya lost her badge. ";

export async function measureClients(stage: Stage): Promise<void> {
  const [runs, policy] = [stage.quick ? 3 : 40, `/workspaces/${stage.workspace}/policy`];
  const admin = client(stage.url, stage.person.key);
  const { rules } = await admin.json("GET", policy);
  await admin.json("PUT", policy, { rules: [{ name: "Allowed", tool: TOOL, action: "allow" }, ...rules] });
  for (const measure of [measureTypeScript, measurePython, measureMcp, measureMemory])
    await measure(stage, runs);
  await admin.json("PUT", policy, { rules });
}

async function measureTypeScript({ url, agent }: Stage, runs: number): Promise<void> {
  const transfer = gate(new Countersign({ url, apiKey: agent.key }), { tool: TOOL }, () => "Sent.");
  for (const [size, note] of SIZES) {
    await reportP95(`TypeScript client: ask, claim, run and report${size}`, runs, () =>
      transfer(nextArguments(note)),
    );
  }
}

async function measurePython({ url, agent }: Stage, runs: number): Promise<void> {
  const env = {
    ...process.env,
    COUNTERSIGN_URL: url,
    COUNTERSIGN_API_KEY: agent.key,
    PYDANTIC_AI_NO_VERSION_CHECK: "1",
  };
  const { stdout } = await promisify(execFile)(".venv/bin/python", ["bench/agent.py", `${runs}`], { env });
  for (const [how, samples] of Object.entries<number[]>(JSON.parse(stdout))) {
    report(`A Pydantic AI run ${how}, p95`, percentile(samples, 0.95), "ms");
  }
}

async function measureMcp({ url, agent }: Stage, runs: number): Promise<void> {
  const mcp = new Client({ name: "bench", version: "1.0.0" });
  const requestInit = { headers: { authorization: `Bearer ${agent.key}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", url), { requestInit }));
  const use = async (name: string, input: Record<string, unknown>): Promise<void> => {
    const { isError, content } = await mcp.callTool({ name, arguments: input });
    if (isError) throw new Error(JSON.stringify(content));
  };
  for (const [size, note] of SIZES) {
    await reportP95(`MCP request_approval${size}`, runs, () =>
      use("request_approval", { tool_name: TOOL, args: nextArguments(note) }),
    );
  }
  await reportP95("MCP memory_context", runs, (run) =>
    use("memory_context", { query: `Pay invoice ${run}` }),
  );
  await mcp.close();
}

async function measureMemory(stage: Stage, runs: number): Promise<void> {
  await withCallers(stage, 1, async ([caller]) => {
    const post = (path: string, body: object) =>
      caller.send(stage.agent.key, `/api/memory/v1/${path}`, { scope_id: "default", ...body });
    const capture = (result: string) =>
      post("sources/content", {
        source_id: randomUUID(),
        content: JSON.stringify({ event: "tool_result", payload: { result } }),
      });

    await reportP95("Recall for a prompt of 8,000 characters", runs, (run) =>
      post("context/prepare", { query: `${CHAT.repeat(94)} Refund order ${run}.` }),
    );
    await reportP95("Keep a note", runs, () => post("memory/remember", { text: `${CHAT}${randomUUID()}` }));
    await reportP95("Capture an event, and flush", runs, () =>
      capture(CHAT).then(() => post("memory/flush", {})),
    );
    await reportP95("Capture an event of 190 kB, and flush", runs, () =>
      capture(LARGE_NOTE.slice(0, 190_000)).then(() => post("memory/flush", {})),
    );
  });
}
