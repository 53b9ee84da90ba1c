// A long run of the fault test. After `npm run build`:
// npx tsx bench/faults.ts [--faults N] [--seed N] [--embedded] [--parameters 'NAME=VALUE&…']
import { parseArgs } from "node:util";
import { check } from "@/test/faults/check";
import { embeddedRig, replicasRig } from "@/test/faults/rigs";
import { runFaults } from "@/test/faults/run";

const { values: options } = parseArgs({
  options: {
    faults: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    embedded: { type: "boolean" },
    parameters: { type: "string" },
  },
});
const parameters = Object.fromEntries(new URLSearchParams(options.parameters));
const rig = await (options.embedded ? embeddedRig() : replicasRig(parameters));
const { evidence, recoveries } = await runFaults(rig, Number(options.seed), Number(options.faults)).finally(
  rig.remove,
);

function summary(times: number[]) {
  const seconds = times.map((ms) => Math.round(ms / 100) / 10).sort((a, b) => a - b);
  return { times: times.length, "median, s": seconds[times.length >> 1], "longest, s": seconds.at(-1) };
}

const timesOf = (kind: string) => recoveries.filter(({ fault }) => fault === kind).map(({ ms }) => ms);
const kinds = [...new Set(recoveries.map(({ fault }) => fault))].sort();
console.table({
  ...Object.fromEntries(kinds.map((kind) => [kind, summary(timesOf(kind))])),
  "from SIGTERM to exit": summary(rig.drainsMs),
});

const { calls, decisions, runs, chain } = evidence;
const broken = check(evidence);
console.table({
  calls: calls.length,
  "acknowledged decisions": decisions.length,
  runs: runs.length,
  "outcomes recorded": chain.filter(({ method }) => method === "countersign.outcome").length,
  entries: chain.length,
  "broken promises": broken.length,
});
for (const line of broken) console.log(line);
process.exitCode = broken.length > 0 ? 1 : 0;
