// Measures exporting and verifying a long chain, on Linux, while an agent keeps calling.
// After `npm run build`: npx tsx bench/chain.ts [--entries N] [--pending] [--embedded] [--keep FILE]
import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startTestPostgres } from "@/test/postgres";

const { values: options } = parseArgs({
  options: {
    entries: { type: "string", default: "1000000" },
    pending: { type: "boolean" },
    embedded: { type: "boolean" },
    keep: { type: "string" },
    port: { type: "string", default: "3917" },
  },
});
const directory = mkdtempSync(path.join(tmpdir(), "countersign-bench-"));
const file = options.keep ?? path.join(directory, "export.json");
const postgres = options.embedded ? undefined : await startTestPostgres();
const operator = randomUUID();

function countersign(...args: string[]): ChildProcess {
  const settings = { PORT: options.port, DATABASE_URL: postgres?.url, COUNTERSIGN_ADMIN_KEY: operator };
  const env = { ...process.env, ...settings, COUNTERSIGN_DATA_DIR: directory, COUNTERSIGN_HOST: "127.0.0.1" };
  return spawn(process.execPath, ["dist/countersign.js", ...args], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
}

function startServer(): Promise<ChildProcess> {
  const child = countersign("serve");
  return new Promise((resolve, reject) => {
    child.stdout?.on("data", (text) => text.includes("Countersign is ready") && resolve(child));
    child.on("exit", () => reject(new Error("The server did not start.")));
  });
}

async function stopServer(): Promise<void> {
  server.kill();
  await once(server, "exit");
}

async function send(key: string, method: string, route: string, body?: object): Promise<Response> {
  const request = { method, headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) };
  const response = await fetch(`http://127.0.0.1:${options.port}/api/v1${route}`, request);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const post = async (key: string, route: string, body: object) =>
  (await send(key, "POST", route, body)).json();
const calls = (count: number) => ({
  approvals: Array.from({ length: count }, (_, i) => ({
    tool_name: "transfer",
    args: { amount: i, to: `acct-${i}` },
    tool_call_id: `c${i}`,
  })),
});

/** Runs `work`, sampling the memory of `child` and timing an agent's calls meanwhile. */
async function measure(name: string, child: ChildProcess, agent: string, work: () => Promise<unknown>) {
  const megabytes = () =>
    Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  const [start, before, waits] = [performance.now(), megabytes(), [] as number[]];
  let [peak, seconds] = [before, 0];
  const done = work().finally(() => {
    seconds = (performance.now() - start) / 1000;
  });
  while (!seconds) {
    if (child.exitCode === null) peak = Math.max(peak, megabytes());
    const sent = performance.now();
    await post(agent, "/requests", calls(1));
    waits.push(performance.now() - sent);
    await sleep(50);
  }
  await done;
  const [median, slowest] = [waits.sort((a, b) => a - b)[waits.length >> 1], waits.at(-1)].map((ms) =>
    ms?.toFixed(0),
  );
  console.log(
    `${name}: ${seconds.toFixed(2)} s; ${before.toFixed(0)} MB before, ${peak.toFixed(0)} MB at most;`,
    `${waits.length} agent calls, median ${median} ms, slowest ${slowest} ms`,
  );
}

let server = await startServer();
try {
  const base = "/workspaces/wsp_bench";
  await post(operator, "/workspaces", { id: "wsp_bench" });
  await post(operator, `${base}/members`, { email: "ida@example.org", name: "Ida", role: "auditor" });
  const { key: auditor } = await post(operator, `${base}/keys`, { participant: "human:ida@example.org" });
  const { key: agent } = await post(operator, `${base}/keys`, { participant: "agent:payer" });
  if (!options.pending)
    await send(operator, "PUT", `${base}/policy`, { rules: [{ name: "All", action: "allow" }] });

  const { reviews } = await post(agent, "/requests", calls(1));
  const perRequest = 500 * (options.pending ? 3 : 4);
  for (let written = 0; written < Number(options.entries); written += perRequest)
    await post(agent, "/requests", calls(500));
  await send(auditor, "GET", "/chain/checkpoint");

  const verify = async (query: string) => {
    const verdict = await (await send(auditor, "GET", `/chain/verify${query}`)).json();
    if (!verdict.ok) throw new Error(verdict.reason);
  };
  const read = async (route: string) => (await send(auditor, "GET", route)).text();
  const jobs = {
    receipt: () => read(`/reviews/${reviews[0].id}/receipt`),
    export: async () => writeFile(file, (await send(auditor, "GET", "/chain/export")).body as never),
    insights: () => read("/insights"),
    "filter by tool": () => read("/chain/export?tool=refund"),
    "search for text": () => read("/chain/export?q=nowhere"),
    verify: () => verify(""),
    "verify, full": () => verify("?full=true"),
  };
  for (const [name, job] of Object.entries(jobs)) {
    // A fresh process, so that the memory is this job's and not the last one's.
    await stopServer();
    server = await startServer();
    await measure(name, server, agent, job);
  }
  const verifier = countersign("verify", file);
  await measure("countersign verify", verifier, agent, async () => {
    if ((await once(verifier, "exit"))[0] !== 0) throw new Error("The export did not verify.");
  });
} finally {
  await stopServer();
  await postgres?.stop();
  rmSync(directory, { recursive: true });
}
