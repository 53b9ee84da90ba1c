// The two ways to run the built product, each with the faults that can befall it.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findPostgresBinDir } from "@/scripts/programs.js";
import { startCluster } from "@/test/postgres";
import { killChildren } from "@/test/processes";
import { startPooler } from "@/test/replicas/pooler";
import { launchServer, type Server } from "@/test/server";
import { startProxy, type TcpProxy } from "./proxy";

const SECRET = "one-secret-for-every-replica-in-the-test";
const DISK_MB = 128;

export interface Moment {
  /** The server that it strikes, as an index into `servers`. */
  victim: number;
  /** Resolves once a server has failed to store a call. */
  untilRefused(): Promise<void>;
}

export interface Rig {
  servers: Server[];
  /** Each resolves when there is nothing left for an operator to do. */
  faults: Record<string, (moment: Moment) => unknown>;
  /** How long each SIGTERM took to end its process. */
  drainsMs: number[];
  /** Clears away what a fault has left, once the servers have got over it. */
  tidy?(): void;
  remove(): Promise<void>;
}

function processFaults(servers: Server[]): Pick<Rig, "servers" | "faults" | "drainsMs"> {
  const drainsMs: number[] = [];
  const restart = async (victim: number, signal: NodeJS.Signals) => {
    const [server, began] = [servers[victim] as Server, performance.now()];
    await server.stop(signal);
    if (signal === "SIGTERM") drainsMs.push(performance.now() - began);
    await server.start();
  };
  const faults: Rig["faults"] = {
    "kill -9 of a server": ({ victim }) => restart(victim, "SIGKILL"),
    "SIGTERM of a server": ({ victim }) => restart(victim, "SIGTERM"),
  };
  return { servers, faults, drainsMs };
}

/** Two replicas on a Postgres server, each through a proxy. `parameters` go into their DATABASE_URL. */
export async function replicasRig(parameters: Record<string, string> = {}): Promise<Rig> {
  const postgres = await startCluster(findPostgresBinDir() as string);
  const pooler = await startPooler(postgres.url);
  const url = new URL(pooler.url);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  const proxies = [await startProxy(url.href), await startProxy(url.href)];
  const servers: Server[] = [];
  for (const proxy of proxies)
    servers.push(await launchServer({ env: { DATABASE_URL: proxy.url, COUNTERSIGN_SECRET: SECRET } }));

  const base = processFaults(servers);
  const lineOf = ({ victim }: Moment) => proxies[victim] as TcpProxy;
  return {
    ...base,
    faults: {
      ...base.faults,
      "kill -9 of Postgres": () => postgres.crash().then(postgres.restart),
      "database connections dropped": (moment) => lineOf(moment).drop(),
      "database connections half open": (moment) => lineOf(moment).silence(),
      "reply to a commit lost": (moment) => lineOf(moment).loseCommitReply(),
      async "server dead with the chain's lock"(moment) {
        await lineOf(moment).silenceInMidWrite();
        await base.faults["kill -9 of a server"]?.(moment);
      },
    },
    tidy() {
      for (const proxy of proxies) proxy.dropSilent();
    },
    async remove() {
      await Promise.all(servers.map((server) => server.remove()));
      for (const proxy of proxies) proxy.close();
      await pooler.stop();
      await postgres.stop();
    },
  };
}

/** One server on the embedded database. Its disk can fill only where a tmpfs may be mounted. */
export async function embeddedRig(): Promise<Rig> {
  const disk = mkdtempSync(join(tmpdir(), "countersign-disk-"));
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_MB}m`, "tmpfs", disk]).status === 0;
  if (!mounted) console.warn("SKIPPED: the full disk, since no tmpfs could be mounted.");
  const server = await launchServer({ dataDir: join(disk, "data") });

  async function fillDisk({ untilRefused }: Moment) {
    const ballast = join(disk, "ballast");
    try {
      writeFileSync(ballast, Buffer.alloc(DISK_MB << 20));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
    await untilRefused();
    // So that the others meet it too.
    await sleep(1000);
    rmSync(ballast);
  }

  const base = processFaults([server]);
  return {
    ...base,
    faults: {
      ...base.faults,
      "kill -9 of the embedded database": () => killChildren(server.pid),
      ...(mounted && { "disk full": fillDisk }),
    },
    async remove() {
      await server.remove();
      if (mounted) execFileSync("umount", ["--lazy", disk]);
      rmSync(disk, { recursive: true });
    },
  };
}
