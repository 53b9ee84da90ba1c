import { Hono } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { actorIn, authenticateSession } from "@/lib/access/authenticate";
import { confirmAccess, onAccessChange } from "@/lib/access/watch-access";
import type { Context, Services } from "@/lib/context";
import { parseJson } from "@/lib/json/parse";
import { topics } from "@/lib/ledger/changes";
import { isProblem, Problem } from "@/lib/problem";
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
    // A neighbouring subdomain gets the cookies sent too, though it could not read the answer.
    if (c.req.header("sec-fetch-site")?.endsWith("-site"))
      throw new Problem("forbidden", "Pages of other sites cannot use this endpoint.");
    const session = await authenticateSession(services, c.req.raw.headers);
    c.set("ctx", { ...services, actor: actorIn(session, c.req.param("workspace") ?? "") });
    await next();
  });

  api.get("/events", (c) => {
    const response = streamSSE(c, (stream) => sendEvents(c.var.ctx, stream));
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

/** The events carry no data, only the news that there is something to read again. They end with access. */
async function sendEvents(ctx: Context, stream: SSEStreamingApi): Promise<void> {
  let changed = true;
  // Access is confirmed on a notice, and at each heartbeat in case one was lost, but not on each change.
  let trustedUntil = performance.now() + HEARTBEAT_MS;
  let wake = (): void => {};
  const subscriptions = [
    ctx.changes.subscribe(topics.workspaceChanged(ctx.actor.workspace), () => {
      changed = true;
      wake();
    }),
    onAccessChange(ctx, () => {
      trustedUntil = 0;
      wake();
    }),
  ];

  try {
    while (!stream.aborted) {
      if (performance.now() > trustedUntil) {
        trustedUntil = performance.now() + HEARTBEAT_MS;
        if (await confirmAccess(ctx).catch(isProblem)) return;
      }
      const data = changed ? "changed" : "alive";
      changed = false;
      await stream.writeSSE({ data });
      await stream.sleep(MIN_GAP_MS);
      if (!changed && trustedUntil > 0)
        await Promise.race([new Promise<void>((resolve) => (wake = resolve)), stream.sleep(HEARTBEAT_MS)]);
    }
  } finally {
    for (const unsubscribe of subscriptions) unsubscribe();
  }
}
