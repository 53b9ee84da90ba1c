import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chown, mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { findPostgresBinDir } from "../scripts/programs.js";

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
  const run = async (statement: string) => {
    const sql = postgres(serverUrl, { max: 1 });
    await sql.unsafe(statement).finally(() => sql.end());
  };
  await run(`create database ${name} template template0 encoding 'UTF8'`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, stop: () => run(`drop database if exists ${name} with (force)`) };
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

/** Runs a server until its log says `ready`. It ends with this process at the latest. */
export async function startDaemon(program: string, args: string[], cwd: string, ready: string) {
  const server = spawn(program, args, {
    ...unprivilegedOwner(),
    cwd,
    // The log is searched in English, and macOS refuses to start without a valid locale.
    env: { ...process.env, LC_ALL: "C" },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const shutDownNow = () => server.kill("SIGQUIT");
  process.once("exit", shutDownNow);
  const exited = once(server, "close").finally(() => process.off("exit", shutDownNow));

  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stderr.on("data", function watch(chunk) {
      log += chunk;
      if (!log.includes(ready)) return;
      server.stderr.off("data", watch).resume();
      resolve();
    });
    exited.then(() => reject(new Error(`${program} did not start:\n${log}`)), reject);
  });

  return {
    pid: server.pid as number,
    async stop(signal: NodeJS.Signals) {
      server.kill(signal);
      await exited;
    },
  };
}

export function killChildren(parent: number): void {
  const children = execFileSync("pgrep", ["-P", `${parent}`], { encoding: "utf8" });
  for (const pid of children.trim().split("\n")) process.kill(Number(pid), "SIGKILL");
}

/** Postgres and PgBouncer refuse to run as root. */
function unprivilegedOwner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
