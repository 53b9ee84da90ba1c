// Finds the programs that the tests need and npm does not install.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

const DEBIAN_POSTGRES = "/usr/lib/postgresql";
/** The headless shell comes first: it has no window to draw, and takes less processor time. */
const BROWSERS = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
];

const pathDirs = () => (process.env.PATH ?? "").split(delimiter);

/** The folder that holds a Postgres server's programs. Debian keeps them off the PATH. */
export function findPostgresBinDir() {
  const debianDirs = (existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [])
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(DEBIAN_POSTGRES, version, "bin"));
  return [...pathDirs(), ...debianDirs].find(
    (dir) => existsSync(join(dir, "initdb")) && existsSync(join(dir, "postgres")),
  );
}

export function findChromium() {
  return BROWSERS.flatMap((name) => pathDirs().map((dir) => join(dir, name))).find(existsSync);
}
