import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";
import { addEmptyDatabase } from "./embedded/template";
import { startTestPostgres } from "./postgres";

declare module "vitest" {
  interface ProvidedContext {
    environment: Record<string, string | undefined>;
  }
}

export default async function setUp(project: TestProject) {
  const dataDir = await mkdtemp(path.join(tmpdir(), "countersign-test-"));
  const server = project.name === "postgres" ? await startTestPostgres() : undefined;
  if (project.name === "postgres" && !server) throw new Error("No Postgres server was found to test on.");
  if (!server) await addEmptyDatabase(dataDir);
  project.provide("environment", { COUNTERSIGN_DATA_DIR: dataDir, DATABASE_URL: server?.url });

  return async () => {
    await server?.stop();
    await rm(dataDir, { recursive: true, force: true, maxRetries: 10 });
  };
}
