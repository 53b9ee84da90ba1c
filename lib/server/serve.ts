import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createRouter, ROUTED_PATHS } from "@/lib/api/router";
import type { Services } from "@/lib/context";
import { startJobs } from "./jobs";
import { startPages } from "./pages";
import type { Settings } from "./settings";

/** Time for writes to finish. Long polls and event streams are then cut, and their clients reconnect. */
const DRAIN_MS = 1000;
/** Longer than a client keeps an idle connection, so that it never sends on one that we are closing. */
const KEEP_ALIVE_MS = 75_000;

const HEADERS = new Map([
  // A framed page could be dressed up to win a click on Approve.
  ["x-frame-options", "DENY"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
]);

/** Serves the API and the pages from one port. Returns how to stop. */
export async function serve(
  services: Services,
  settings: Settings,
  { dev = false } = {},
): Promise<() => Promise<void>> {
  const api: RequestListener = getRequestListener(createRouter(services).fetch, {
    overrideGlobalObjects: false,
  });
  const pages = await startPages(services, settings, dev);

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    response.setHeaders(HEADERS);
    if (!ROUTED_PATHS.test(request.url ?? "")) return pages(request, response);
    response.setHeader("cache-control", "no-store");
    api(request, response);
  });
  await once(server.listen(settings.port, settings.host), "listening");
  const stopJobs = startJobs(services, settings);

  return async () => {
    const closed = once(server.close(), "close");
    const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await Promise.all([closed, stopJobs()]);
    clearTimeout(cutOff);
  };
}
