// Installs and builds, skipping whichever is already up to date.
import { existsSync, rmSync } from "node:fs";
import { install, run, whenChanged } from "./steps.js";

const SOURCES = ["app", "components", "lib", "scripts", "next.config.ts", "package-lock.json"];
const STAMP = "dist/.built";

install();
if (!existsSync(".next/BUILD_ID")) rmSync(STAMP, { force: true });
whenChanged(STAMP, SOURCES, () => {
  run("node", "scripts/bundle.js");
  run("node", "node_modules/next/dist/bin/next", "build");
});
