import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { connect, type Database } from "@/lib/db/client";
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";
import { addEmptyDatabase } from "@/test/embedded/template";
import { freePort } from "@/test/loopback";

export const OPERATOR_KEY = "an-operator-key-of-more-than-32-characters";

/** The built product in a process of its own, on the embedded database unless `env` names another. */
export async function launchServer({
  command = "serve",
  ready = /ready at/,
  env = {} as Record<string, string | undefined>,
  /** Leaves the embedded database for the server itself to set up. */
  firstStart = false,
  dataDir = mkdtempSync(path.join(tmpdir(), "countersign-e2e-")),
} = {}) {
  const isOurs = command === "serve" && !env.DATABASE_URL && !env.COUNTERSIGN_DATA_DIR;
  if (isOurs && !firstStart) await addEmptyDatabase(dataDir);
  const port = await freePort();
  const settings = {
    PORT: `${port}`,
    COUNTERSIGN_DATA_DIR: dataDir,
    COUNTERSIGN_ADMIN_KEY: OPERATOR_KEY,
    ...env,
  };
  let child: ChildProcess;

  const server = {
    url: `http://127.0.0.1:${port}`,
    dataDir,
    output: "",

    get pid(): number {
      return child.pid as number;
    },

    start(): Promise<void> {
      server.output = "";
      child = spawn(process.execPath, ["dist/countersign.js", command], {
        env: { PATH: process.env.PATH, NODE_ENV: "production", ...settings },
      });
      return new Promise((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) {
          stream?.on("data", (text) => {
            server.output += text;
            if (ready.test(server.output)) resolve();
          });
        }
        child.on("close", () => reject(new Error(`The server ended:\n${server.output}`)));
      });
    },

    async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
      if (child.kill(signal)) await once(child, "exit");
    },

    /** Changes the database behind the server's back, as someone with its files could. */
    async tamper(change: (db: Database) => Promise<unknown>): Promise<void> {
      await server.stop();
      const database = await startEmbeddedPostgres(dataDir);
      const db = connect(database.options);
      await change(db).finally(() => db.$client.end());
      await database.stop();
      await server.start();
    },

    async remove(): Promise<void> {
      await server.stop();
      rmSync(dataDir, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  await server.start().catch(async (error) => {
    await server.remove();
    throw error;
  });
  return server;
}

export type Server = Awaited<ReturnType<typeof launchServer>>;
