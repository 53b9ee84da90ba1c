import { connect, createServer, type Socket } from "node:net";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { launchServer } from "@/test/server";
import { listenOnLoopback } from "../loopback";
import { query, startTestPostgres } from "../postgres";

// These tests start many processes, one after another, which a busy machine makes slow.
vi.setConfig({ testTimeout: 180_000, hookTimeout: 180_000 });

export const noPostgres = Boolean(process.env.SKIP_POSTGRES);
export const SECRET = "a-root-secret-of-more-than-32-characters";
export const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

/** A server that lasts as long as the test. */
export async function serverWith(env: object) {
  const server = await launchServer({ env });
  onTestFinished(() => server.remove());
  return server;
}

/** Gives the URL of a new, empty database on each call. */
export function scratchDatabases() {
  const names: string[] = [];
  let server: Awaited<ReturnType<typeof startTestPostgres>>;
  beforeAll(async () => {
    if (!noPostgres) server = await startTestPostgres();
  });
  afterAll(async () => {
    // A cluster of our own goes whole.
    if (process.env.TEST_DATABASE_URL)
      for (const name of names) await query(server.url, `drop database ${name} with (force)`);
    await server?.stop();
  });
  return async (encoding = "UTF8") => {
    const name = `countersign_test_${crypto.randomUUID().slice(0, 8)}`;
    await query(server.url, `create database ${name} template template0 encoding '${encoding}' locale 'C'`);
    names.push(name);
    return new URL(name, server.url).href;
  };
}

/** A port on loopback that hands each connection to `onConnection`, until the test ends. */
export async function openPort(onConnection = (_: Socket) => {}) {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    onConnection(socket);
  });
  const port = await listenOnLoopback(server);
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    cut();
  });
  return { port, sockets, cut };
}

/** The way to a database, which can fall silent or break. */
export async function wireTo(databaseUrl: string) {
  const target = new URL(databaseUrl);
  let state: "up" | "silent" | "broken" = "up";
  const { port, cut } = await openPort((near) => {
    if (state === "broken") return near.destroy();
    const far = connect(Number(target.port || 5432), target.hostname).on("error", () => {});
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (bytes) => state === "up" && to.write(bytes)).on("close", () => to.destroy());
    }
  });
  return {
    url: Object.assign(new URL(target), { host: `127.0.0.1:${port}` }).href,
    /** Only silence leaves the open connections standing. */
    set(next: typeof state) {
      state = next;
      if (next !== "silent") cut();
    },
  };
}
