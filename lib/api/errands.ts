import { Hono, type Context as HonoContext } from "hono";
import { operatorIn } from "@/lib/access/authenticate";
import { createResetLink, resettingToken } from "@/lib/access/reset-password";
import { tokensMatch } from "@/lib/access/tokens";
import { clearAlarm, clearingToken } from "@/lib/audit/clear-alarm";
import type { Context, Services } from "@/lib/context";
import { Problem } from "@/lib/problem";
import { limitBody, readJson } from "./http";

/** What `countersign` commands ask of this process, when it has the embedded database to itself. */
export function errandsApi(services: Services): Hono {
  const asOperator = (c: HonoContext, token: string, workspace = ""): Context => {
    if (tokensMatch(c.req.header("authorization") ?? "", `Bearer ${token}`))
      return { ...services, actor: operatorIn(workspace) };
    throw new Problem("unauthenticated", "Only the command line, with this server's secret, can do this.");
  };

  const api = new Hono();
  api.post("/alarms/:workspace/clear", limitBody, async (c) => {
    const workspace = c.req.param("workspace");
    const ctx = asOperator(c, clearingToken(services.secret, workspace), workspace);
    return c.json(await clearAlarm(ctx, await readJson(c)));
  });
  api.post("/reset-links", limitBody, async (c) =>
    c.json(await createResetLink(asOperator(c, resettingToken(services.secret)), await readJson(c))),
  );
  return api;
}
