import { setTimeout as sleep } from "node:timers/promises";
import type postgres from "postgres";
import { type Child, spawnChild } from "./child";
import { prepareDirectory } from "./directory";

const RESTART_RETRY_MS = 1000;

export interface EmbeddedPostgres {
  /** Spread these last into the options of one postgres.js client. */
  options: postgres.Options<Record<string, never>>;
  stop(): Promise<void>;
}

/** Runs Postgres in a child process on the files under `dataDir`, and starts it again whenever it dies. */
export async function startEmbeddedPostgres(
  dataDir: string,
  onRestart?: (cause: string) => void,
): Promise<EmbeddedPostgres> {
  const directory = prepareDirectory(dataDir);
  let child: Child = spawnChild(directory);
  let stopping = false;
  await child.ready;

  async function supervise() {
    while (true) {
      const cause = await child.exited;
      // One that never became ready is likely to fail again, so don't spin.
      await child.ready.catch(() => sleep(stopping ? 0 : RESTART_RETRY_MS));
      if (stopping) return;
      child = spawnChild(directory);
      onRestart?.(cause);
    }
  }
  const supervising = supervise();

  return {
    options: {
      socket: () =>
        stopping ? Promise.reject(new Error("The embedded database is stopped")) : child.connect(),
      // Named in errors. These also keep PGHOST, PGSSLMODE and the like from applying.
      host: "embedded",
      user: "postgres",
      database: "postgres",
      ssl: false,
      // PGlite is a single session.
      max: 1,
      // Otherwise postgres.js looks types up on a second connection, which would wait for the first forever.
      fetch_types: false,
      // The default grows to 20 s, far longer than a restart takes.
      backoff: 0.05,
    },
    async stop() {
      stopping = true;
      child.stop();
      await supervising;
    },
  };
}
