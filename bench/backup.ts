// Measures a scrape of the metrics, a backup and a restore of a long chain, on Linux.
// After `npm run build`: npx tsx bench/backup.ts [--entries N] [--pending] [--embedded]
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { startTestPostgres } from "@/test/postgres";
import { client, createWorkspace } from "@/test/served-workspace";
import { launchServer } from "@/test/server";

const CALLS = 500;
const { values: options } = parseArgs({
  options: {
    entries: { type: "string", default: "1000000" },
    pending: { type: "boolean" },
    embedded: { type: "boolean" },
  },
});

async function measure(args: string[], settings: object): Promise<void> {
  const began = performance.now();
  const child = spawn(process.execPath, ["dist/countersign.js", ...args], {
    env: { NODE_ENV: "production", ...settings },
    stdio: ["ignore", "ignore", "inherit"],
  });
  let peak = 0;
  const sampling = setInterval(() => {
    const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
    peak = Math.max(peak, Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024);
  }, 100);
  const [code] = await once(child, "exit");
  clearInterval(sampling);
  if (code !== 0) throw new Error(`${args[0]} failed.`);
  console.log(
    `${args[0]}: ${((performance.now() - began) / 1000).toFixed(1)} s, ${peak.toFixed(0)} MB at most`,
  );
}

const [from, to] = options.embedded ? [] : [await startTestPostgres(), await startTestPostgres()];
const token = randomUUID();
const server = await launchServer({ env: { DATABASE_URL: from?.url, COUNTERSIGN_METRICS_TOKEN: token } });
try {
  const ws = await createWorkspace(server.url);
  const { api: auditor } = await ws.addPerson("ida", "auditor");
  if (!options.pending) await ws.setRules([{ name: "All", action: "allow" }]);
  const approvals = Array.from({ length: CALLS }, (_, i) => ({
    tool_name: "transfer",
    args: { amount: i, to: `acct-${i}` },
    tool_call_id: `c${i}`,
  }));
  for (let written = 0; written < Number(options.entries); written += CALLS * (options.pending ? 3 : 4))
    await ws.agent.text("POST", "/requests", { approvals });
  const checkpoint = await auditor.text("GET", "/chain/checkpoint");

  const scrapes: number[] = [];
  while (scrapes.length < 9) {
    const began = performance.now();
    const response = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
    if (!(await response.text()).includes("countersign_database_up 1")) throw new Error("The scrape failed.");
    scrapes.push(performance.now() - began);
  }
  console.log(`scrape: ${scrapes.sort((a, b) => a - b)[4]?.toFixed(0)} ms, the median of 9`);
  await server.stop();

  const file = path.join(server.dataDir, "backup");
  const target = { DATABASE_URL: to?.url, COUNTERSIGN_DATA_DIR: path.join(server.dataDir, "restored") };
  await measure(["backup", file], { DATABASE_URL: from?.url, COUNTERSIGN_DATA_DIR: server.dataDir });
  console.log(`file: ${(statSync(file).size / 1e6).toFixed(0)} MB`);
  await measure(["restore", file], target);

  const restored = await launchServer({ env: target });
  const reading = client(restored.url, auditor.key).text("GET", "/chain/checkpoint");
  if ((await reading.finally(() => restored.remove())) !== checkpoint)
    throw new Error("The checkpoints differ.");
} finally {
  await server.remove();
  await Promise.all([from?.stop(), to?.stop()]);
}
