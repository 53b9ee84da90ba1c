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

async function startCluster(binDir: string): Promise<TestPostgres> {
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
    const server = spawn(
      join(binDir, "postgres"),
      ["-D", dir, "-h", "127.0.0.1", "-p", `${port}`, "-k", ""],
      {
        ...spawnOptions,
        // The log is searched in English, and macOS refuses to start without a valid locale.
        env: { ...process.env, LC_ALL: "C" },
        stdio: ["ignore", "ignore", "pipe"],
      },
    );
    const exited = once(server, "close");
    const shutDownNow = () => server.kill("SIGQUIT");
    process.once("exit", shutDownNow);

    await new Promise<void>((resolve, reject) => {
      let log = "";
      server.stderr.on("data", function watch(chunk) {
        log += chunk;
        if (!log.includes("ready to accept connections")) return;
        server.stderr.off("data", watch).resume();
        resolve();
      });
      exited.then(() => reject(new Error(`Postgres did not start:\n${log}`)), reject);
    });

    return {
      url: `postgres://postgres@127.0.0.1:${port}/postgres`,
      async stop() {
        process.off("exit", shutDownNow);
        shutDownNow();
        await exited;
        await removeDir();
      },
    };
  } catch (error) {
    await removeDir();
    throw error;
  }
}

/** Postgres refuses to run as root. */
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
