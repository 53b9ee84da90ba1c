import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse, STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { logRequest } from "@/lib/monitoring/log-request";
import type { Settings } from "./settings";

/** Longer than a client keeps an idle connection, so that it never sends on one that we are closing. */
const KEEP_ALIVE_MS = 75_000;
/** Long polls and event streams would never finish, and whoever made a read can make it again. */
const READ_GRACE_MS = 500;
const LIVENESS = /^\/api\/live($|\?)/;

const REFUSALS: Record<string, string> = {
  EADDRINUSE: "PORT: Another program is listening there",
  EACCES: "PORT: This user may not listen there",
  EADDRNOTAVAIL: "COUNTERSIGN_HOST: This machine has no such address",
  ENOTFOUND: "COUNTERSIGN_HOST: There is no such host",
};

export interface Listener {
  /** How many responses have been sent, by status. */
  answered: ReadonlyMap<number, number>;
  open(handler: RequestListener): void;
  /** Turns new requests away, and resolves when those in flight are over. */
  drain(): Promise<void>;
  close(): void;
}

/** Takes the port. Until it is opened, and once it drains, it answers that it is alive and not ready. */
export async function listen({ host, port, logLevel }: Settings): Promise<Listener> {
  const inFlight = new Set<ServerResponse>();
  const answered = new Map<number, number>();
  let handle = unavailable("The server is starting. Try again.");

  function onClose(this: ServerResponse): void {
    inFlight.delete(this);
    if (this.headersSent) answered.set(this.statusCode, (answered.get(this.statusCode) ?? 0) + 1);
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    inFlight.add(response.on("close", onClose));
    if (logLevel === "debug") logRequest(request, response);
    if (!LIVENESS.test(request.url ?? "")) return handle(request, response);
    response.writeHead(200, { "content-type": "application/json" }).end('{"status":"alive"}');
  });
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(`${REFUSALS[error.code ?? ""] ?? error.message} (${host}, port ${port}).`);
  });

  return {
    answered,
    open(handler) {
      handle = handler;
    },
    async drain() {
      handle = unavailable("The server is stopping. Try again.");
      const finishing = [...inFlight].map((response) => {
        const over = new Promise((resolve) => response.on("close", resolve));
        if (!response.headersSent) response.setHeader("connection", "close");
        return response.req.method === "GET" ? Promise.race([over, sleep(READ_GRACE_MS)]) : over;
      });
      await Promise.all(finishing);
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}

function unavailable(detail: string): RequestListener {
  const problem = { type: "about:blank", title: STATUS_CODES[503], status: 503, code: "unavailable", detail };
  const headers = { "content-type": "application/problem+json", "retry-after": "1", connection: "close" };
  return (_, response) => response.writeHead(503, headers).end(JSON.stringify(problem));
}
