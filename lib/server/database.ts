import { existsSync } from "node:fs";
import path from "node:path";
import { connect, type Database } from "@/lib/db/client";
import { startEmbeddedPostgres } from "@/lib/db/embedded/start";
import { log, unwrap } from "@/lib/log";
import type { Settings } from "./settings";

const OLDEST_POSTGRES = 15;

export interface OpenDatabase {
  db: Database;
  close(): Promise<void>;
}

/** The database that the settings name, not yet migrated. It fails in one line if that one will not do. */
export function openDatabase({
  databaseUrl,
  dataDir,
}: Pick<Settings, "databaseUrl" | "dataDir">): Promise<OpenDatabase> {
  return databaseUrl ? openServer(databaseUrl) : openEmbedded(dataDir);
}

/** For a command's long work, which the time limit on a request's queries would cut short. */
export async function withDatabase<T>(
  settings: Pick<Settings, "databaseUrl" | "dataDir">,
  work: (db: Database) => Promise<T>,
): Promise<T> {
  const { db, close } = await openDatabase(settings);
  return db.withoutTimeLimit(work).finally(close);
}

/** Left by `countersign move`. The copy that stays behind would let finished calls run again. */
export function movedMarker(dataDir: string): string {
  return path.join(dataDir, "moved");
}

async function openEmbedded(dataDir: string): Promise<OpenDatabase> {
  if (existsSync(movedMarker(dataDir))) {
    throw new Error(
      `The embedded database was moved to a server. Set DATABASE_URL, or delete ${movedMarker(dataDir)} to go back to it as it was.`,
    );
  }
  const server = await startEmbeddedPostgres(dataDir, (cause) =>
    log.warn({ cause }, "Restarting the embedded database"),
  );
  const db = connect(server.options);
  return { db, close: () => disconnect(db).then(server.stop) };
}

async function openServer(url: string): Promise<OpenDatabase> {
  // The driver would take the start of such a password for the host, and name it in its errors.
  if (/\/\/.*[/?].*@/.test(url)) {
    throw new Error("DATABASE_URL: Write /, ? and @ in a password or a parameter as %2F, %3F and %40.");
  }
  const db = connect(url);
  const objection = await examine(db).catch((thrown) => {
    const { code, message } = unwrap(thrown) as NodeJS.ErrnoException;
    return `cannot be reached: ${CAUSES[code ?? ""] ?? message}`;
  });
  if (!objection) return { db, close: () => disconnect(db) };
  await db.$client.end({ timeout: 0 });
  const { host, port, database } = db.$client.options;
  throw new Error(`DATABASE_URL: The database ${database} at ${host}:${port} ${objection}.`);
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "there is no such host",
  CONNECT_TIMEOUT: "it does not answer",
  QUERY_TIMEOUT: "it does not answer",
};

async function examine({ $client: sql }: Database): Promise<string | undefined> {
  const [found] = await sql<[Server]>`
    select current_setting('server_version_num')::int / 10000 as version,
      current_setting('server_encoding') as encoding`;
  return objectionTo(found);
}

interface Server {
  version: number;
  encoding: string;
}

export function objectionTo({ version, encoding }: Server): string | undefined {
  if (version < OLDEST_POSTGRES)
    return `runs on Postgres ${version}, and must be ${OLDEST_POSTGRES} or later`;
  // Any other would refuse some arguments, or count their characters wrongly.
  if (encoding !== "UTF8") return `is encoded in ${encoding}, and must be in UTF8`;
}

function disconnect(db: Database): Promise<void> {
  return db.$client.end({ timeout: 1 });
}
