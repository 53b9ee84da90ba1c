// Installs and builds, skipping whichever is already up to date.
import { existsSync, rmSync } from "node:fs";
import { buildPages } from "./build-pages.js";
import { install, run, whenChanged } from "./steps.js";

const SOURCES = [
  "app",
  "components",
  "lib",
  "scripts",
  "instrumentation.ts",
  "next.config.js",
  "package-lock.json",
];
const STAMP = "dist/.built";

// npm prepares a global package from git in the very folder that it is installing to, and ruins both.
if (process.env.npm_config_global === "true" && process.env._PACOTE_NO_PREPARE_) {
  console.error("npm cannot install this globally from git. Run `npm pack URL`, and install that file.");
  process.exit(1);
}

install();
if (!existsSync(".next/BUILD_ID")) rmSync(STAMP, { force: true });
whenChanged(STAMP, SOURCES, (digest) => {
  run("node", "scripts/bundle.js");
  buildPages(digest.slice(0, 20));
});
