// Times the main job through the REST API, beside CHAP's reference coordinator on the same work.
// After `npm test`: npx tsx bench/cycles.ts [--entries N] [--embedded]
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launchServer } from "@/e2e/support/server";
import { createWorkspace } from "@/e2e/support/workspace";
import type { RequestView } from "@/lib/reviews/views";
import { startTestPostgres } from "@/test/postgres";

const CLIENTS = 32;
const SECONDS = 8;
const TOOLS = {
  transfer: {
    parameters: { type: "object", properties: { amount: { type: "integer" }, to: { type: "string" } } },
  },
};

const { values: options } = parseArgs({
  options: { entries: { type: "string", default: "1000000" }, embedded: { type: "boolean" } },
});
const postgres = options.embedded ? undefined : await startTestPostgres();
const server = await launchServer({ env: { DATABASE_URL: postgres?.url } });
const ws = await createWorkspace(server.url);
const { api: sam, participant: reviewer } = await ws.addPerson("sam");
const connections = new Agent({ keepAlive: true });

/** Not `fetch`, which would take more of the two cores than the server does. */
function send(key: string, path: string, body?: object): Promise<RequestView> {
  const headers = { authorization: `Bearer ${key}`, "idempotency-key": randomUUID() };
  return new Promise((resolve, reject) => {
    request(`${server.url}/api/v1${path}`, { agent: connections, method: body ? "POST" : "GET", headers })
      .on("response", (response) =>
        Number(response.statusCode) < 300
          ? resolve(json(response) as Promise<RequestView>)
          : reject(new Error(`${path} answered ${response.statusCode}`)),
      )
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

function submit(args: object): Promise<RequestView> {
  const approvals = [{ tool_name: "transfer", args, tool_call_id: "c1" }];
  return send(ws.agent.key, "/requests", { approvals, tools: TOOLS, run_id: randomUUID() });
}

function edit({ reviews: [review] }: RequestView): Promise<unknown> {
  const args = { ...review?.args, amount: 50 };
  const decision = { decision: "edit", digest: review?.digest, args, rationale: "Above the limit" };
  return send(sam.key, `/reviews/${review?.id}/decision`, decision);
}

async function collect({ id }: RequestView): Promise<void> {
  if (!(await send(ws.agent.key, `/requests/${id}?wait=30`)).results) throw new Error("No results came.");
}

/** One call submitted, edited and collected: three requests, and four entries on disk. */
async function cycle(note = ""): Promise<void> {
  const submitted = await submit({ amount: 100, to: `acct-${randomUUID()}${note}` });
  await edit(submitted);
  await collect(submitted);
}

/** The same, and then claimed and reported, as the clients do. */
async function cycleWithRun(): Promise<void> {
  const submitted = await submit({ amount: 100 });
  await edit(submitted);
  await collect(submitted);
  const review = `/reviews/${submitted.reviews[0]?.id}`;
  await send(ws.agent.key, `${review}/claim`, { claimant: randomUUID() });
  await send(ws.agent.key, `${review}/outcome`, { status: "succeeded", args: { amount: 50 } });
}

/** The same four entries as a cycle, an envelope at a time. */
async function cycleOverChap(): Promise<void> {
  const artefact = { tool: "transfer", args: { amount: 100 }, tool_call_id: "c1" };
  const as = { workspace: ws.id, from: "agent:payer" };
  const { task_id } = await ws.agent.chap("task.create", {
    ...as,
    assignee: as.from,
    kind: "transfer",
    input: artefact,
  });
  await ws.agent.chap("task.complete", { ...as, task_id, output: artefact });
  await ws.agent.chap("review.request", { ...as, task_id, artefact, to: reviewer });
  const diff = [{ op: "replace", path: "/args/amount", value: 50 }];
  await sam.chap("decide.override", { ...as, from: reviewer, task_id, diff, rationale: "Above the limit" });
}

async function cyclesPerSecond(
  clients: number,
  seconds: number,
  work: () => Promise<void> = cycle,
): Promise<number> {
  const start = performance.now();
  let done = 0;
  const client = async (): Promise<void> => {
    for (; performance.now() - start < seconds * 1000; done++) await work();
  };
  await Promise.all(Array.from({ length: clients }, client));
  return done / ((performance.now() - start) / 1000);
}

/** From sending a decision to the waiting agent having its results, at the 95th percentile. */
async function wakeUpMs(): Promise<number> {
  const times: number[] = [];
  while (times.length < 200) {
    const submitted = await submit({ amount: 100 });
    const collected = collect(submitted);
    await sleep(10);
    const start = performance.now();
    await Promise.all([edit(submitted), collected]);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[189] ?? Number.NaN;
}

/** Lengthens the chain with calls that a rule allows, and returns how many entries a second it verifies. */
async function grow(entries: number): Promise<number> {
  await ws.setRules([{ name: "Reads", tool: "read", action: "allow" }]);
  for (let written = 0; written < entries; written += 2000) {
    const call = (_: unknown, i: number) => ({
      tool_name: "read",
      args: { row: written + i },
      tool_call_id: `c${i}`,
    });
    await send(ws.agent.key, "/requests", { approvals: Array.from({ length: 500 }, call) });
  }
  await sam.text("GET", "/chain/checkpoint");
  const start = performance.now();
  const verdict = await sam.json("GET", "/chain/verify");
  if (!verdict.ok) throw new Error(verdict.reason);
  return verdict.entries / ((performance.now() - start) / 1000);
}

function report(what: string, figure: number): void {
  console.log(`${figure.toFixed(figure < 100 ? 1 : 0).padStart(8)}  ${what}`);
}

try {
  const env = { ...process.env, PYTHONPATH: ".venv/chap-0.3.3" };
  const reference = JSON.parse(
    execFileSync(".venv/bin/python", ["bench/reference.py"], { env, encoding: "utf8" }),
  );
  report("cycles/s, reference coordinator", reference.cycles);
  report("entries verified/s, reference coordinator", reference.verified);

  await cyclesPerSecond(CLIENTS, 3);
  report(`cycles/s, ${CLIENTS} clients, new chain`, await cyclesPerSecond(CLIENTS, SECONDS));
  report("cycles/s, 1 client", await cyclesPerSecond(1, 3));
  report(
    "cycles/s, 1 client, 500 kB of arguments",
    await cyclesPerSecond(1, 3, () => cycle(" lorem".repeat(83_000))),
  );
  report(
    `cycles/s, ${CLIENTS} clients, with claim and outcome`,
    await cyclesPerSecond(CLIENTS, 5, cycleWithRun),
  );
  report(`cycles/s, ${CLIENTS} clients, through /chap`, await cyclesPerSecond(CLIENTS, 5, cycleOverChap));
  report("ms from a decision to the agent, p95", await wakeUpMs());
  report("entries verified/s", await grow(Number(options.entries)));
  report(
    `cycles/s, ${CLIENTS} clients, ${options.entries} entries more`,
    await cyclesPerSecond(CLIENTS, SECONDS),
  );
} finally {
  connections.destroy();
  await server.remove();
  await postgres?.stop();
}
