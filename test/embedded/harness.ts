import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import postgres from "postgres";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";
import { addEmptyDatabase } from "./template";

export function emptyDataDir(): string {
  const dataDir = mkdtempSync(join(tmpdir(), "embedded-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  return dataDir;
}

/** Returns a maker of data directories, each with an empty table `items`. */
export function temporaryDataDirs(): (dataDir?: string) => string {
  const template = mkdtempSync(join(tmpdir(), "embedded-"));
  beforeAll(async () => {
    await addEmptyDatabase(template);
    const { options, stop } = await startEmbeddedPostgres(template);
    const sql = postgres(options);
    await sql`create table items (id int primary key, body text)`;
    await sql.end();
    await stop();
  }, 60_000);
  afterAll(() => rmSync(template, { recursive: true }));
  return (dataDir = emptyDataDir()) => {
    cpSync(join(template, "postgres/data"), join(dataDir, "postgres/data"), { recursive: true });
    return dataDir;
  };
}

/** Starts the database and a client, both of which end with the test. */
export async function open(dataDir: string) {
  const restarts: string[] = [];
  const { options, stop } = await startEmbeddedPostgres(dataDir, (cause) => restarts.push(cause));
  const sql = postgres(options);
  onTestFinished(async () => {
    await sql.end({ timeout: 0 });
    await stop();
  });
  const ids = async () => (await sql`select id from items order by id`).map((row) => row.id as number);
  return { sql, options, stop, restarts, ids };
}

/** Runs parent.ts as the leader of a process group, optionally under a program such as strace. */
export async function spawnParent(dataDir: string, wrapper: string[] = []) {
  const command = [
    ...wrapper,
    process.execPath,
    "--import=tsx",
    join(import.meta.dirname, "parent.ts"),
    dataDir,
  ];
  const parent = spawn(command[0] as string, command.slice(1), {
    detached: true,
    stdio: ["pipe", "pipe", "inherit"],
  });
  // Tests kill the parent while writing to it.
  parent.stdin.on("error", () => {});
  const exited = once(parent, "exit");
  const finish = () => {
    parent.stdin.end();
    return exited;
  };
  onTestFinished(async () => {
    // A failed test may leave it stuck in a query.
    const timer = setTimeout(() => process.kill(-(parent.pid as number), "SIGKILL"), 8000);
    await finish();
    clearTimeout(timer);
  });

  const lines = createInterface(parent.stdout)[Symbol.asyncIterator]();
  const readLine = async (): Promise<string | undefined> => (await lines.next()).value;
  return {
    pid: parent.pid as number,
    databasePid: Number(await readLine()),
    finish,
    /** "ok", an error code, or undefined if the parent died first. */
    run(statement: string) {
      parent.stdin.write(`${statement}\n`);
      return readLine();
    },
  };
}
