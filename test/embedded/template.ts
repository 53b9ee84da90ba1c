import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import manifest from "#package.json" with { type: "json" };
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";

const CACHE = "node_modules/.cache/countersign";
const TEMPLATE = join(CACHE, `pglite-${manifest.dependencies["@electric-sql/pglite"]}`);

/** Gives a data directory the files of an empty embedded database, which take seconds to make from nothing. */
export async function addEmptyDatabase(dataDir: string): Promise<void> {
  if (!existsSync(TEMPLATE)) await makeTemplate();
  cpSync(TEMPLATE, join(dataDir, "postgres/data"), { recursive: true });
}

async function makeTemplate(): Promise<void> {
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, "draft-"));
  await (await startEmbeddedPostgres(draft)).stop();
  try {
    renameSync(join(draft, "postgres/data"), TEMPLATE);
  } catch (error) {
    // Another test process may have got there first.
    if (!existsSync(TEMPLATE)) throw error;
  } finally {
    rmSync(draft, { recursive: true });
  }
}
