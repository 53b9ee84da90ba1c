// Builds the pages so that they can be installed anywhere: with no secret, path or link of this machine's.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import config from "../next.config.js";
import { filesIn, run } from "./steps.js";

/**
 * Next salts the ids of server actions with this key. The ids are public, and replicas that were built
 * apart must agree on them. The key that encrypts is set at start-up, in instrumentation.ts.
 */
const SALT = Buffer.alloc(32, "countersign").toString("base64");
/** We have no draft mode. Next compares these with headers and cookies, and no text equals `false`. */
const NO_PREVIEW = { previewModeId: false, previewModeSigningKey: false, previewModeEncryptionKey: false };

/** @param {string} id */
export function buildPages(id) {
  Object.assign(process.env, { COUNTERSIGN_BUILD_ID: id, NEXT_SERVER_ACTIONS_ENCRYPTION_KEY: SALT });
  run("node", "node_modules/next/dist/bin/next", "build");

  writeFileSync(".next/server/preview-props.json", JSON.stringify(NO_PREVIEW));
  edit(".next/prerender-manifest.json", (text) =>
    JSON.stringify({ ...JSON.parse(text), preview: NO_PREVIEW }),
  );
  for (const type of ["js", "json"]) {
    edit(`.next/server/server-reference-manifest.${type}`, (text) => text.replace(SALT, ""));
    edit(`.next/required-server-files.${type}`, (text) =>
      text.replaceAll(JSON.stringify(process.cwd()), '"."'),
    );
  }
  importPackagesByName();
}

/** Next imports each external package through a link named like `pino-28069d5257187539`. `npm pack` drops links. */
function importPackagesByName() {
  const link = new RegExp(`\\b(${config.serverExternalPackages?.join("|")})-[0-9a-f]{16}\\b`, "g");
  for (const file of filesIn(".next/server")) {
    if (file.endsWith(".js")) edit(file, (text) => text.replace(link, "$1"));
  }
  // So that the checkout fails wherever an install would.
  rmSync(".next/node_modules", { recursive: true, force: true });
}

/**
 * @param {string} file
 * @param {(text: string) => string} change
 */
function edit(file, change) {
  writeFileSync(file, change(readFileSync(file, "utf8")));
}
