// Runs commands side by side, and says how long each took.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** @typedef {[name: string, program: string, ...args: string[]]} Job */

/**
 * Each lane's jobs run in turn. All of them run, and this process then ends if any has failed.
 * @param {...Job[]} lanes
 */
export async function runLanes(...lanes) {
  /** @type {{ job: string, passed: boolean, seconds: number }[]} */
  const results = [];
  await Promise.all(
    lanes.map(async (jobs) => {
      for (const job of jobs) results.push(await runJob(job));
    }),
  );
  for (const { job, passed, seconds } of results)
    console.log(`${passed ? "passed" : "FAILED"}  ${job}, in ${seconds} s`);
  if (results.some(({ passed }) => !passed)) process.exit(1);
}

/** @param {Job} job */
async function runJob([name, program, ...args]) {
  const start = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => console.log(`[${name}] ${line}`));
  }
  const [status] = await once(child, "exit").catch((error) => {
    console.error(`Cannot run ${program}: ${error.message}`);
    return [];
  });
  return { job: name, passed: status === 0, seconds: Math.round((performance.now() - start) / 1000) };
}
