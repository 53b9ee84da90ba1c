import { existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { DurableFS } from "./durable-fs";
import { syncPath, syncTree } from "./fsync";

const SETTINGS = {
  fsync: "on",
  // The default, fdatasync, does nothing in PGlite.
  wal_sync_method: "fsync",
  min_wal_size: "32MB",
  max_wal_size: "64MB",
  // A plan cached while a table was empty would stay slow as the table grows.
  plan_cache_mode: "force_custom_plan",
  timezone: "UTC",
  // The log is read only to explain a crash.
  log_min_messages: "fatal",
  log_min_error_statement: "panic",
};

const START_PARAMS = [
  // -F turns fsync off.
  ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
  ...Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`]),
];

/** Opens the Postgres files in `path`, creating them the first time. */
export async function openCluster(path: string, onCrash: (cause: string) => never): Promise<PGlite> {
  if (!existsSync(path)) await createCluster(path);

  let lastWords: string | undefined;
  const crash = (error: unknown) => onCrash(lastWords ?? String(error));
  const cluster = await PGlite.create({
    fs: new DurableFS(path),
    startParams: START_PARAMS,
    onStderr(line) {
      lastWords ??= line.match(/(FATAL|PANIC): .*/)?.[0];
      return false;
    },
  }).catch(crash);
  interceptCrashes(cluster, crash);
  return cluster;
}

/** Builds aside and renames, so that `path` is either whole or absent. */
async function createCluster(path: string) {
  const draft = `${path}.new`;
  rmSync(draft, { recursive: true, force: true });
  const cluster = await PGlite.create({ fs: new NodeFS(draft) });
  // The templates are two thirds of the files that each recovery syncs, and nothing could vacuum them.
  for (const template of ["template0", "template1"]) {
    await cluster.exec(`alter database ${template} is_template false`);
    await cluster.exec(`drop database ${template}`);
  }
  await cluster.close();
  syncTree(draft);
  renameSync(draft, path);
  syncPath(dirname(path));
}

/** PGlite swallows whatever its main loop throws, and would go on serving after a PANIC. */
function interceptCrashes({ Module }: PGlite, crash: (error: unknown) => never) {
  const ORDINARY_SQL_ERROR = 100;
  const step = Module._PostgresMainLoopOnce;
  Module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status === ORDINARY_SQL_ERROR) throw error;
      crash(error);
    }
  };
}
