import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createRouter, ROUTED_PATHS } from "@/lib/api/router";
import type { Services } from "@/lib/context";
import { log, logFault } from "@/lib/log";
import { within } from "@/lib/patience";
import { startJobs } from "./jobs";
import { type Listener, listen } from "./listen";
import { operatorApi } from "./operator-api";
import { startPages } from "./pages";
import { openServices } from "./services";
import type { Settings } from "./settings";

// Both count from the signal. A write that they cut off commits whole or not at all.
const DRAIN_MS = 3000;
const STOP_MS = 4000;

const HEADERS = new Map([
  // A framed page could be dressed up to win a click on Approve.
  ["x-frame-options", "DENY"],
  ["x-content-type-options", "nosniff"],
  ["referrer-policy", "same-origin"],
]);

export interface Serving {
  services: Services;
  /** The process must exit after this, since it leaves behind whatever did not end in time. */
  stop(): Promise<void>;
}

/** Serves the API and the pages from one port. `prepare` runs before the first request is let in. */
export async function serve(
  settings: Settings,
  { dev = false, prepare }: { dev?: boolean; prepare?: (services: Services) => Promise<unknown> } = {},
): Promise<Serving> {
  log.level = settings.logLevel;
  // First, so that a taken port is found before the database is touched.
  const listener = await listen(settings);
  const services = await openServices(settings);
  await prepare?.(services);
  listener.open(await handlerFor(services, settings, listener, dev));
  const stopJobs = startJobs(services, settings);

  async function windDown(): Promise<void> {
    const drained = await within(DRAIN_MS, Promise.allSettled([listener.drain(), stopJobs()]));
    if (!drained) log.warn("Cutting off what is still in flight");
    listener.close();
    await services.close();
  }

  return {
    services,
    async stop() {
      log.info("Draining");
      await within(STOP_MS, windDown()).catch(logFault);
      log.info("Stopped");
    },
  };
}

async function handlerFor(
  services: Services,
  settings: Settings,
  listener: Listener,
  dev: boolean,
): Promise<RequestListener> {
  const router = createRouter(services).route("/", operatorApi(services, settings, listener));
  // This puts lighter classes in place of the global Request and Response, whose bodies need no stream.
  const api: RequestListener = getRequestListener(router.fetch);
  const pages = await startPages(services, settings, dev);

  return (request, response) => {
    response.setHeaders(HEADERS);
    if (!ROUTED_PATHS.test(request.url ?? "")) return pages(request, response);
    response.setHeader("cache-control", "no-store");
    api(request, response);
  };
}
