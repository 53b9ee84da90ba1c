import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { client, createWorkspace } from "@/test/served-workspace";
import type { Envelope, Evidence } from "./check";
import { startLoad } from "./load";
import { startProxy } from "./proxy";
import type { Rig } from "./rigs";

/** Many times what any fault should take. */
const STUCK_MS = 90_000;

export interface Run {
  evidence: Evidence;
  /** For each fault, how long it was until every server had stored a call again. */
  recoveries: { fault: string; ms: number }[];
}

/**
 * Brings `count` faults on a rig under load, one at a time, and by default each kind once. The seed fixes
 * their order, their victims and the pauses between them.
 */
export async function runFaults(rig: Rig, seed: number, count?: number): Promise<Run> {
  const urls = rig.servers.map((server) => server.url);
  const ws = await createWorkspace(urls[0] as string);
  await ws.setRules([{ name: "Probes", tool: "probe", action: "allow" }]);
  const reviewers = [await ws.addPerson("sam"), await ws.addPerson("kim")];
  const auditor = await ws.addPerson("ida", "auditor");
  const balancer = await startProxy(...urls);
  const load = startLoad({ url: balancer.url, agentKey: ws.agent.key, reviewers });
  const faults: Rig["faults"] = { ...rig.faults, "agents' connections dropped": balancer.drop };

  let running = true;
  /** Submits calls, which a rule allows, until one is stored or until one is not. */
  async function probe(url: string, until: "stored" | "refused") {
    const approvals = [{ tool_name: "probe", tool_call_id: "c1", args: {} }];
    const submit = () => client(url, ws.agent.key).json("POST", "/requests", { approvals });
    while (
      running &&
      (await submit().then(
        () => "stored",
        () => "refused",
      )) !== until
    )
      await sleep(50);
  }

  async function strike(fault: string, victim: number) {
    const url = urls[victim] as string;
    const began = performance.now();
    let over = false;
    // The balancer may be sending this server nothing, and some faults wait for its next write.
    const prodding = (async () => {
      while (running && !over) await probe(url, "stored").then(() => sleep(200));
    })();
    await faults[fault]?.({ victim, untilRefused: () => probe(url, "refused") });
    over = true;
    await Promise.all(urls.map((each) => probe(each, "stored")));
    const ms = performance.now() - began;
    await Promise.all([prodding, load.nextCall()]);
    rig.tidy?.();
    return { fault, ms };
  }

  try {
    const recoveries: Run["recoveries"] = [];
    await unlessStuck("the start", load.nextCall());
    for (const { fault, victim, pauseMs } of plan(Object.keys(faults), urls.length, seed, count)) {
      await sleep(pauseMs);
      recoveries.push(await unlessStuck(`fault ${recoveries.length + 1}, ${fault}`, strike(fault, victim)));
    }
    await unlessStuck("the last calls", load.finish());

    const verify = (url: string) => client(url, auditor.api.key).json("GET", "/chain/verify?full=true");
    const verdicts = await Promise.all(urls.map(verify));
    const chain: Envelope[] = await ws.envelopes(auditor);
    return { evidence: { ...load.notes, chain, verdicts }, recoveries };
  } catch (cause) {
    const logs = rig.servers.map((server) => server.output.slice(-2000)).join("\n\n");
    throw new Error(`Seed ${seed}: ${(cause as Error).message}\n\n${logs}`, { cause });
  } finally {
    running = false;
    load.abort();
    balancer.close();
  }
}

/** Rounds that each hold every kind of fault, shuffled. */
function plan(kinds: string[], servers: number, seed: number, count = kinds.length) {
  const round = fc.shuffledSubarray(kinds, { minLength: kinds.length });
  const order = fc.sample(round, { seed, numRuns: Math.ceil(count / kinds.length) }).flat();
  const timing = fc.record({ victim: fc.nat(servers - 1), pauseMs: fc.nat(500) });
  return fc
    .sample(fc.noBias(timing), { seed, numRuns: count })
    .map((each, place) => ({ ...each, fault: order[place] as string }));
}

function unlessStuck<T>(where: string, work: Promise<T>): Promise<T> {
  const stuck = sleep(STUCK_MS, undefined, { ref: false }).then(() => {
    throw new Error(`Stuck at ${where}.`);
  });
  return Promise.race([work, stuck]);
}
