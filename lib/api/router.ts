import { Hono } from "hono";
import type { Services } from "@/lib/context";
import { asProblem } from "@/lib/log";
import { readiness } from "@/lib/monitoring/readiness";
import { Problem } from "@/lib/problem";
import { keylessChainApi } from "./chain";
import { chapApi } from "./chap";
import { dashboardApi } from "./dashboard";
import { problemDocument } from "./http";
import { mcpApi } from "./mcp";
import { memoryApi } from "./memory";
import { restApi } from "./v1";

/** The paths that never reach Next, whose route handlers are many times slower. */
export const ROUTED_PATHS = /^\/(api\/|(chap|metrics)($|\?))/;

export function createRouter(services: Services): Hono {
  const router = new Hono();
  const requireReady = readiness(services.db);
  router.get("/api/health", async (c) => {
    await requireReady();
    return c.json({ status: "ok" });
  });
  router.route("/api", keylessChainApi(services));
  router.route("/api/v1", restApi(services));
  router.route("/api/mcp", mcpApi(services));
  router.route("/api/memory", memoryApi(services));
  router.route("/chap", chapApi(services));
  router.route("/api/dashboard", dashboardApi(services));
  router.notFound((c) =>
    problemDocument(c, new Problem("not_found", `There is no ${c.req.method} at this path.`)),
  );
  router.onError((error, c) => problemDocument(c, asProblem(error)));
  return router;
}
