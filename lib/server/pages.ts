import type { RequestListener } from "node:http";
import type { Services } from "@/lib/context";
import { installPath } from "@/lib/db/install-path";
import { guardPages } from "./guard-pages";
import type { Settings } from "./settings";
import { shareServices } from "./shared";

/** Starts Next inside this process, and returns its handler. */
export async function startPages(
  services: Services,
  settings: Settings,
  dev: boolean,
): Promise<RequestListener> {
  shareServices(services);
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: dev ? "development" : "production" });
  const { default: next } = await import("next");
  const app = next({ dev, dir: installPath(), hostname: settings.host, port: settings.port });
  await app.prepare();
  return guardPages(app.getRequestHandler(), settings, dev);
}
