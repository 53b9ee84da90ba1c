import { Hono } from "hono";
import { requirePermission } from "@/lib/access/permissions";
import { whileAdmitted } from "@/lib/access/watch-access";
import type { Services } from "@/lib/context";
import { valueAt } from "@/lib/json/pointer";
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
    const [{ ctx }, { url, method, headers }] = [c.var, c.req.raw];
    const body = method === "POST" ? await readJson(c) : undefined;
    if (valueAt(body ?? null, ["method"]) !== "tools/call") return answerMcp(ctx, c.req.raw, body);
    // A tool may wait. Its answer is held until it is whole, and then goes only to a key that is still good.
    return whileAdmitted(ctx, c.req.raw.signal, async (signal) => {
      const answer = await answerMcp(ctx, new Request(url, { method, headers, signal }), body);
      return new Response(await answer.arrayBuffer(), answer);
    });
  });
}
