// What size costs, in time on the server's main thread: the time for which other callers may have to wait.
// After `npm run build`, on Linux: npx tsx bench/limits.ts
import { readFileSync } from "node:fs";
import { COSTLY, listOf, objectOf, requestOf, textOf } from "@/test/limits/bodies";
import { startTestPostgres } from "@/test/postgres";
import { createWorkspace } from "@/test/served-workspace";
import { launchServer } from "@/test/server";

const RUNS = 5;
const SHAPES: [name: string, usual: number, body: (size: number) => string][] = [
  ["Characters in a string", 5000, (size) => requestOf(textOf(size))],
  ["Keys in an object", 300, (size) => requestOf(objectOf(size))],
  ["Decimals in a list", 300, (size) => requestOf(listOf("49.99", size))],
  ["Calls in a request", 10, (size) => requestOf("0", size)],
];
const LARGEST: [name: string, body: () => string][] = [
  ["8 calls of 1 MB of text", () => requestOf(textOf(1e6), 8)],
  ["8 calls of 31,000 keys", () => requestOf(objectOf(31_000), 8)],
  ["8 calls of 124,000 empty objects", () => requestOf(listOf("{}", 124_000), 8)],
];

const postgres = await startTestPostgres();
const server = await launchServer({
  env: { DATABASE_URL: postgres?.url, NODE_OPTIONS: "--max-old-space-size=256" },
});
const ws = await createWorkspace(server.url);
const sam = await ws.addPerson("sam");

/** The median of a few runs, after one to warm up. */
async function median(measure: () => Promise<number>): Promise<number> {
  const results = [];
  for (let run = 0; run <= RUNS; run++) results.push(await measure());
  return results.slice(1).sort((a, b) => a - b)[RUNS >> 1] as number;
}

/** Unlike a clock, this leaves out the time that other programs have the processor. */
function busyMs(): number {
  return Number.parseInt(readFileSync(`/proc/${server.pid}/task/${server.pid}/schedstat`, "utf8"), 10) / 1e6;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = busyMs();
  await work();
  return busyMs() - start;
}

async function submit(body: Uint8Array<ArrayBuffer>, accepted = true): Promise<void> {
  const headers = { authorization: `Bearer ${ws.agent.key}` };
  const response = await fetch(`${server.url}/api/v1/requests`, { method: "POST", headers, body });
  await response.arrayBuffer();
  if (response.ok !== accepted) throw new Error(`The server answered ${response.status}.`);
}

async function timeEdit(rows: number): Promise<number> {
  const lines = Array.from({ length: rows }, (_, id) => ({ id, amount: 100 }));
  const review = await ws.submit({ lines });
  const args = { lines: lines.map((line) => (line.id % 10 ? line : { ...line, amount: 50 })) };
  return timed(() => sam.decide(review, { decision: "edit", args, rationale: "Above the limit" }));
}

async function scale(name: string, usual: number, measure: (size: number) => Promise<number>): Promise<void> {
  const cells = [];
  for (const size of [usual, usual * 10, usual * 100]) {
    cells.push(`${size}: ${(await median(() => measure(size))).toFixed(0)} ms`);
  }
  console.log(`${name.padEnd(36)}${cells.map((cell) => cell.padEnd(20)).join("")}`);
}

async function hold(name: string, text: string, accepted: boolean): Promise<void> {
  const body = Buffer.from(text);
  const ms = await median(() => timed(() => submit(body, accepted)));
  console.log(`${name.padEnd(36)}${accepted ? "taken" : "refused"} in ${ms.toFixed(0)} ms`);
}

try {
  for (const [name, usual, body] of SHAPES) {
    await scale(name, usual, (size) => timed(() => submit(Buffer.from(body(size)))));
  }
  await scale("Rows in an edit, a tenth changed", 100, timeEdit);
  for (const [name, body] of COSTLY) await hold(name, body(), false);
  for (const [name, body] of LARGEST) await hold(name, body(), true);
} finally {
  await server.remove();
  await postgres?.stop();
}
