import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "@/test/loopback";
import type { TestPostgres } from "@/test/postgres";
import { startDaemon } from "@/test/processes";

/** With POOLER set to session or transaction, puts PgBouncer before a database as docs/scaling.md says to. */
export async function startPooler(databaseUrl: string): Promise<TestPostgres> {
  const mode = process.env.POOLER;
  if (!mode) return { url: databaseUrl, stop: async () => {} };

  const database = new URL(databaseUrl);
  const [port, dir] = [await freePort(), await mkdtemp(join(tmpdir(), "countersign-pooler-"))];
  const settings = `
[databases]
countersign = host=${database.hostname} port=${database.port} dbname=${database.pathname.slice(1)} user=${database.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
default_pool_size = ${mode === "session" ? 60 : 30}
server_login_retry = 1
ignore_startup_parameters = plan_cache_mode,jit
`;
  await chmod(dir, 0o755);
  await writeFile(join(dir, "pgbouncer.ini"), settings);
  const pooler = await startDaemon("pgbouncer", ["pgbouncer.ini"], dir, "process up");
  return {
    url: `postgres://postgres@127.0.0.1:${port}/countersign${mode === "session" ? "" : "?prepare=false"}`,
    async stop() {
      await pooler.stop("SIGKILL");
      await rm(dir, { recursive: true });
    },
  };
}
