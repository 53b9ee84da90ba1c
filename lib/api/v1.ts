import { Hono } from "hono";
import { addMember } from "@/lib/access/add-member";
import { createWorkspace, WORKSPACE_ID } from "@/lib/access/create-workspace";
import { createKey, revokeKey } from "@/lib/access/keys";
import { createResetLink } from "@/lib/access/reset-password";
import { whileAdmitted } from "@/lib/access/watch-access";
import type { Services } from "@/lib/context";
import { parseInput } from "@/lib/input";
import {
  createWebhook,
  deleteWebhook,
  listDeliveries,
  listWebhooks,
  testWebhook,
} from "@/lib/notify/webhooks";
import { openApiDocument } from "@/lib/openapi/document";
import { getPolicy } from "@/lib/policy/get-policy";
import { setPolicy } from "@/lib/policy/set-policy";
import { resumeReleases, stopReleases } from "@/lib/policy/stop-releases";
import { Problem } from "@/lib/problem";
import { cancelRequest } from "@/lib/reviews/cancel-request";
import { decideReview } from "@/lib/reviews/decide-review";
import { awaitRequest, getRequest, waitQuery } from "@/lib/reviews/get-request";
import { getReview } from "@/lib/reviews/get-review";
import { listPending } from "@/lib/reviews/list-pending";
import { claimCall, reportOutcome } from "@/lib/reviews/run-call";
import { submitRequest } from "@/lib/reviews/submit-request";
import { chainApi } from "./chain";
import { type Env, exactJson, limitBody, readJson, requireKey } from "./http";

export function restApi(services: Services): Hono<Env> {
  const api = new Hono<Env>();

  api.get("/openapi.json", (c) => c.json(openApiDocument(services.url)));
  api.use(requireKey(services));
  api.on(["POST", "PUT"], "*", limitBody);

  api.post("/requests", async (c) => {
    const { request, created } = await submitRequest(
      c.var.ctx,
      await readJson(c),
      c.req.header("idempotency-key"),
    );
    return exactJson(c, request, created ? 201 : 200);
  });
  api.get("/requests/:id", async (c) => {
    const seconds = parseInput(waitQuery, c.req.query()).wait;
    const [{ ctx }, id] = [c.var, c.req.param("id")];
    // An answer that needs no wait needs no second look at the key.
    const request = await getRequest(ctx, id);
    if (request.status === "resolved" || seconds === 0) return exactJson(c, request);
    return exactJson(
      c,
      await whileAdmitted(ctx, c.req.raw.signal, (signal) => awaitRequest(ctx, id, { seconds, signal })),
    );
  });
  api.post("/requests/:id/cancel", async (c) =>
    exactJson(c, await cancelRequest(c.var.ctx, c.req.param("id"))),
  );
  api.get("/pending", async (c) => {
    // `?limit=&cursor=` asks for the defaults.
    const given = Object.entries(c.req.query()).filter(([, value]) => value !== "");
    return exactJson(c, await listPending(c.var.ctx, Object.fromEntries(given)));
  });
  api.get("/reviews/:id", async (c) => exactJson(c, await getReview(c.var.ctx, c.req.param("id"))));
  api.post("/reviews/:id/decision", async (c) =>
    exactJson(c, await decideReview(c.var.ctx, c.req.param("id"), await readJson(c))),
  );
  api.post("/reviews/:id/claim", async (c) =>
    exactJson(c, await claimCall(c.var.ctx, c.req.param("id"), await readJson(c))),
  );
  api.post("/reviews/:id/outcome", async (c) =>
    exactJson(c, await reportOutcome(c.var.ctx, c.req.param("id"), await readJson(c))),
  );

  api.route("/", chainApi());

  api.post("/workspaces", async (c) => c.json(await createWorkspace(c.var.ctx, await readJson(c)), 201));
  api.post("/reset-links", async (c) => c.json(await createResetLink(c.var.ctx, await readJson(c)), 201));
  api.route("/workspaces/:workspace", workspaceApi());
  return api;
}

function workspaceApi(): Hono<Env> {
  const api = new Hono<Env>();

  api.use(async (c, next) => {
    const { actor } = c.var.ctx;
    const workspace = c.req.param("workspace") ?? "";
    const reachable =
      actor.role === "operator" ? WORKSPACE_ID.test(workspace) : workspace === actor.workspace;
    if (!reachable) throw new Problem("not_found", "There is no such workspace.");
    c.set("ctx", { ...c.var.ctx, actor: { ...actor, workspace } });
    await next();
  });

  api.post("/members", async (c) => c.json(await addMember(c.var.ctx, await readJson(c)), 201));
  api.post("/keys", async (c) => c.json(await createKey(c.var.ctx, await readJson(c)), 201));
  api.delete("/keys/:id", async (c) => {
    await revokeKey(c.var.ctx, { id: c.req.param("id") });
    return c.body(null, 204);
  });
  api.get("/policy", async (c) => exactJson(c, await getPolicy(c.var.ctx)));
  api.put("/policy", async (c) => exactJson(c, await setPolicy(c.var.ctx, await readJson(c))));
  api.put("/stop", async (c) => {
    await stopReleases(c.var.ctx, await readJson(c));
    return c.body(null, 204);
  });
  api.delete("/stop", async (c) => {
    await resumeReleases(c.var.ctx);
    return c.body(null, 204);
  });

  api.post("/webhooks", async (c) => c.json(await createWebhook(c.var.ctx, await readJson(c)), 201));
  api.get("/webhooks", async (c) => c.json({ webhooks: await listWebhooks(c.var.ctx) }));
  api.get("/webhooks/:id/deliveries", async (c) =>
    c.json({ deliveries: await listDeliveries(c.var.ctx, c.req.param()) }),
  );
  api.post("/webhooks/:id/test", async (c) => {
    await testWebhook(c.var.ctx, c.req.param());
    return c.body(null, 202);
  });
  api.delete("/webhooks/:id", async (c) => {
    await deleteWebhook(c.var.ctx, c.req.param());
    return c.body(null, 204);
  });
  return api;
}
