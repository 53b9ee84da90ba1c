import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chown, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { findPostgresBinDir } from "../scripts/programs.js";
import { freePort } from "./loopback";
import { killChildren, startDaemon, unprivilegedOwner } from "./processes";

export interface TestPostgres {
  url: string;
  stop(): Promise<void>;
}

/** An empty database on a real Postgres server, or undefined where there is none to be had. */
export async function startTestPostgres(): Promise<TestPostgres | undefined> {
  if (process.env.TEST_DATABASE_URL) return createDatabase(process.env.TEST_DATABASE_URL);
  const binDir = findPostgresBinDir();
  return binDir ? startCluster(binDir) : undefined;
}

async function createDatabase(serverUrl: string): Promise<TestPostgres> {
  const name = `countersign_test_${randomUUID().replaceAll("-", "")}`;
  await query(serverUrl, `create database ${name} template template0 encoding 'UTF8'`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    url: url.href,
    stop: async () => void (await query(serverUrl, `drop database if exists ${name} with (force)`)),
  };
}

/** Runs one statement on a connection of its own. */
export function query(url: string, statement: string) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  return sql.unsafe(statement).finally(() => sql.end());
}

export interface Cluster extends TestPostgres {
  /** Kills every one of its processes. */
  crash(): Promise<void>;
  restart(): Promise<void>;
}

export async function startCluster(binDir: string): Promise<Cluster> {
  const dir = await mkdtemp(join(tmpdir(), "countersign-postgres-"));
  const removeDir = () => rm(dir, { recursive: true, force: true });
  try {
    const owner = unprivilegedOwner();
    if (owner) await chown(dir, owner.uid, owner.gid);
    const spawnOptions = { ...owner, cwd: dir };

    // --no-sync spares only initdb's own flush; the server keeps its default durability.
    const initdbArgs = ["-D", dir, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"];
    await promisify(execFile)(join(binDir, "initdb"), initdbArgs, spawnOptions);

    const port = await freePort();
    const args = ["-D", dir, "-h", "127.0.0.1", "-p", `${port}`, "-k", ""];
    const start = () => startDaemon(join(binDir, "postgres"), args, dir, "ready to accept connections");
    let server = await start();

    return {
      url: `postgres://postgres@127.0.0.1:${port}/postgres`,
      async crash() {
        // Stopped first, so that it starts no process that would outlive the kill.
        process.kill(server.pid, "SIGSTOP");
        killChildren(server.pid);
        await server.stop("SIGKILL");
      },
      async restart() {
        server = await start();
      },
      async stop() {
        await server.stop("SIGQUIT");
        await removeDir();
      },
    };
  } catch (error) {
    await removeDir();
    throw error;
  }
}
