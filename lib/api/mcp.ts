import { Hono } from "hono";
import { requirePermission } from "@/lib/access/permissions";
import type { Services } from "@/lib/context";
import { Problem } from "@/lib/problem";
import { type Env, limitBody, readJson, requireKey } from "./http";

/** MCP over Streamable HTTP. It keeps no session, so any replica can answer. */
export function mcpApi(services: Services): Hono<Env> {
  return new Hono<Env>().all("/", requireKey(services), limitBody, async (c) => {
    requirePermission(c.var.ctx.actor.role, "submit");
    if ((c.req.header("origin") ?? services.url) !== services.url)
      throw new Problem("forbidden", "Pages of other sites cannot use this endpoint.");
    // Loaded on first use: most servers never need it.
    const { answerMcp } = await import("./mcp-tools");
    return answerMcp(c.var.ctx, c.req.raw, c.req.method === "POST" ? await readJson(c) : undefined);
  });
}
