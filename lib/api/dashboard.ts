import { Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { actorIn, authenticateSession } from "@/lib/access/authenticate";
import type { Services } from "@/lib/context";
import { parseJson } from "@/lib/json/parse";
import { topics } from "@/lib/ledger/changes";
import { chainDownloads } from "./chain";
import type { Env } from "./http";
import { isQueryName, runQuery } from "./queries";

const HEARTBEAT_MS = 5000;
/** However busy the chain, a browser hears of it no more often than this. */
const MIN_GAP_MS = 50;

/** What a signed-in browser reads. Its changes go through server actions, so there is only GET here. */
export function dashboardApi(services: Services): Hono<Env> {
  const api = new Hono<Env>().basePath("/:workspace");

  api.use(async (c, next) => {
    const session = await authenticateSession(services, c.req.raw.headers);
    c.set("ctx", { ...services, actor: actorIn(session, c.req.param("workspace") ?? "") });
    await next();
  });

  // The events carry no data, only the news that there is something to read again.
  api.get("/events", (c) => {
    const response = streamSSE(c, async (stream) => {
      let changed = true;
      const topic = topics.workspaceChanged(c.var.ctx.actor.workspace);
      let wake = (): void => {};
      const unsubscribe = services.changes.subscribe(topic, () => {
        changed = true;
        wake();
      });
      stream.onAbort(unsubscribe);

      while (!stream.aborted) {
        const data = changed ? "changed" : "alive";
        changed = false;
        await stream.writeSSE({ data });
        await stream.sleep(MIN_GAP_MS);
        if (!changed)
          await Promise.race([new Promise<void>((resolve) => (wake = resolve)), stream.sleep(HEARTBEAT_MS)]);
      }
    });
    // Or nginx holds the events back.
    response.headers.set("x-accel-buffering", "no");
    return response;
  });

  api.route("/", chainDownloads());

  api.get("/:query", async (c) => {
    const name = c.req.param("query");
    if (!isQueryName(name)) return c.notFound();
    return c.json(await runQuery(c.var.ctx, name, parseJson(c.req.query("input") ?? "{}") as never));
  });
  return api;
}
