// What the npm scripts share. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";

process.env.NEXT_TELEMETRY_DISABLED = "1";

/**
 * Runs a command, and ends this process if it fails.
 * @param {string} command
 * @param {...string} args
 */
export function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit" });
  if (error) console.error(`Cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Does the work unless it was last done on these very inputs.
 * @param {string} stamp Where to note that, inside whatever the work produces.
 * @param {string[]} inputs Files and folders.
 * @param {() => void} work
 */
export function whenChanged(stamp, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  work();
  writeFileSync(stamp, digest);
}

/**
 * @param {string} input
 * @returns {string[]}
 */
function filesIn(input) {
  if (!statSync(input).isDirectory()) return [input];
  return readdirSync(input).flatMap((name) => filesIn(path.join(input, name)));
}

export function install() {
  // The build needs the development packages, whatever NODE_ENV says.
  whenChanged("node_modules/.installed", ["package-lock.json"], () => run("npm", "ci", "--include=dev"));
}
