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
 * @param {(digest: string) => void} work
 */
export function whenChanged(stamp, inputs, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  work(digest);
  writeFileSync(stamp, digest);
}

/**
 * @param {string} input
 * @returns {string[]}
 */
export function filesIn(input) {
  if (!statSync(input).isDirectory()) return [input];
  return readdirSync(input).flatMap((name) => filesIn(path.join(input, name)));
}

export function install() {
  const installed = packagesIn("node_modules/.package-lock.json");
  const isCurrent = Object.entries(packagesIn("package-lock.json")).every(
    ([place, { version, optional }]) =>
      !place || (installed[place] ? installed[place].version === version : optional),
  );
  // The build needs the development packages here, whatever NODE_ENV or an npm command around this says.
  if (!isCurrent) run("npm", "ci", "--include=dev", "--ignore-scripts", "--global=false", "--no-dry-run");
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, "utf8")).packages : {};
}
