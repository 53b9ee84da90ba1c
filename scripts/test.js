// Every check, from a fresh clone: the quick ones first.
import { runLanes } from "./lanes.js";
import { findChromium, findPostgresBinDir } from "./programs.js";
import { CLIENT } from "./python.js";
import { run } from "./steps.js";

const NO_POSTGRES = "No Postgres server was found: install one, or set TEST_DATABASE_URL.";

if (!process.env.TEST_DATABASE_URL && !findPostgresBinDir()) {
  if (process.env.CI === "true") {
    console.error(NO_POSTGRES);
    process.exit(1);
  }
  process.env.SKIP_POSTGRES = "1";
  console.warn(NO_POSTGRES);
}
if (process.env.SKIP_POSTGRES) {
  const warn = () =>
    console.warn("SKIPPED: the tests on a Postgres server. Only the embedded database is used.");
  warn();
  process.on("exit", warn);
}

await runLanes(
  [
    ["build", "node", "scripts/build.js"],
    ["lint", "npm", "run", "lint"],
  ],
  [["python lint", "node", "scripts/check-python.js"]],
);

const chromium = process.env.CHROMIUM_PATH || findChromium();
if (chromium) process.env.CHROMIUM_PATH = chromium;
else run("npx", "playwright", "install", "chromium");

// Each spends much of its time waiting, so it takes them all at once to fill two cores.
await runLanes(
  [["browser", "npx", "playwright", "test"]],
  [["vitest", "npx", "vitest", "run", "--project=!system"]],
  [
    ["system", "npx", "vitest", "run", "--project=system"],
    ["pytest", ".venv/bin/python", "-m", "pytest", CLIENT],
  ],
);
