// Every check, from a fresh clone: the quick ones first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { findChromium, findPostgresBinDir } from "./programs.js";
import { CLIENT, installPython, python } from "./python.js";
import { run } from "./steps.js";

const NO_POSTGRES = "No Postgres server was found: install one, or set TEST_DATABASE_URL.";
const PYTHON_CONFIG = `${CLIENT}/pyproject.toml`;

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

run("node", "scripts/build.js");
installPython();

run("npm", "run", "lint");
python("ruff", "check", "--config", PYTHON_CONFIG);
python("ruff", "format", "--check", "--config", PYTHON_CONFIG);
python("mypy", "--strict", `${CLIENT}/src`);

const chromium = process.env.CHROMIUM_PATH || findChromium();
if (chromium) process.env.CHROMIUM_PATH = chromium;
else run("npx", "playwright", "install", "chromium");

// The browser tests take as long as all the others, so they run alongside.
const browserTests = spawn("node", ["node_modules/@playwright/test/cli.js", "test"], { stdio: "inherit" });
process.on("exit", () => browserTests.kill("SIGINT"));
run("npx", "vitest", "run");
python("pytest", CLIENT);
process.exitCode = (await once(browserTests, "exit"))[0] ?? 1;
