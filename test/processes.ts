import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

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
export function unprivilegedOwner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}
