// The database process. A query blocks the thread it runs on, so Postgres gets a thread of its own and
// the main thread stays free to hold the lock and to notice that the parent has died.
import { once } from "node:events";
import { connect } from "node:net";
import { isMainThread, type MessagePort, parentPort, Worker } from "node:worker_threads";
import { openCluster } from "./cluster";
import { lockWorkingDirectory } from "./lock";
import type { Command, Report } from "./messages";
import { serve } from "./server";

// Paths are relative to the working directory, because a socket's path may hold only about 100 bytes.
const SOCKET = "server.sock";
const CLUSTER = "data";

if (isMainThread) await runProcess(process.argv[2] as string).catch(fail);
else await runPostgres(parentPort as MessagePort);

async function runProcess(directory: string) {
  // An orphan would keep the next server out. Dying at once is safe: every commit is on disk.
  process.on("disconnect", die);
  if (!process.connected) die();
  // A service manager signals every process of a unit, and the parent needs this one while it drains.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

  process.umask(0o077);
  process.chdir(directory);
  if (!(await lockWorkingDirectory())) {
    return report({ type: "failed", cause: `Another Countersign server is using ${directory}` }, die);
  }

  // Postgres's depth check cannot see this stack, and deeply nested JSON overflows the default size.
  const postgres = new Worker(new URL(import.meta.url), { resourceLimits: { stackSizeMb: 64 } });
  postgres.on("error", fail);
  postgres.on("message", (message: Report | "stopped") => {
    if (message === "stopped") process.exit(0);
    if (message.type === "failed") fail(new Error(message.cause));
    else report(message);
  });
  process.on("message", (command: Command) => {
    if (command === "stop") postgres.postMessage(command);
    else handOverConnection().catch(fail);
  });
}

async function runPostgres(port: MessagePort) {
  const cluster = await openCluster(CLUSTER, (cause) => {
    port.postMessage({ type: "failed", cause } satisfies Report);
    // Ends this thread only, and no catch block can stop it.
    process.exit(1);
  });
  const server = await serve(cluster, SOCKET);
  port.once("message", async () => {
    await server.close();
    port.postMessage("stopped");
  });
  port.postMessage({ type: "ready" } satisfies Report);
}

/** The parent cannot use the relative path, so it is sent a socket that is already connected. */
async function handOverConnection() {
  // Paused, or this process might read the first answer before the parent has the socket.
  const socket = connect(SOCKET).pause();
  await once(socket, "connect");
  process.send?.({ type: "connected" } satisfies Report, socket);
}

function report(message: Report, then = () => {}) {
  process.send?.(message, then);
}

function fail(error: Error) {
  report(
    { type: "failed", cause: `The embedded database in ${process.argv[2]} failed: ${error.message}` },
    die,
  );
}

function die() {
  process.kill(process.pid, "SIGKILL");
}
