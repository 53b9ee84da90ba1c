import { readFile } from "node:fs/promises";
import { Hono } from "hono";
import { listAnchors } from "@/lib/anchoring/read-anchors";
import { exportChain } from "@/lib/audit/export-chain";
import { getReceipt } from "@/lib/audit/get-receipt";
import { getCheckpoint, getVerifierKey } from "@/lib/audit/read-chain";
import { verifyChain } from "@/lib/audit/verify-chain";
import type { Services } from "@/lib/context";
import { installPath } from "@/lib/db/install-path";
import { exportOverrides } from "@/lib/insights/export-overrides";
import { getInsights } from "@/lib/insights/get-insights";
import { errandsApi } from "./errands";
import { download, type Env } from "./http";

const VERIFIER = "countersign-verifier.html";

export function chainApi(): Hono<Env> {
  const api = new Hono<Env>();
  api.get("/chain/verify", async (c) => c.json(await verifyChain(c.var.ctx, c.req.query())));
  api.get("/insights", async (c) => c.json(await getInsights(c.var.ctx, c.req.query())));
  return api.route("/", chainDownloads());
}

/** The files that a key and a signed-in browser can both fetch. */
export function chainDownloads(): Hono<Env> {
  const api = new Hono<Env>();
  api.get("/overrides/export", async (c) => download(c, await exportOverrides(c.var.ctx, c.req.query())));
  api.get("/chain/export", async (c) => download(c, await exportChain(c.var.ctx, c.req.query())));
  api.get("/chain/checkpoint", async (c) => c.text(await getCheckpoint(c.var.ctx)));
  api.get("/chain/key", (c) => c.text(getVerifierKey(c.var.ctx)));
  api.get("/chain/anchors", async (c) => c.json(await listAnchors(c.var.ctx, c.req.query())));
  api.get("/reviews/:id/receipt", async (c) => download(c, await getReceipt(c.var.ctx, c.req.param("id"))));
  return api;
}

/** What takes no workspace's key. */
export function keylessChainApi(services: Services): Hono {
  const api = new Hono();
  // It is the same file for everyone, and holds no data.
  api.get("/verifier", async (c) => {
    c.header("content-disposition", `attachment; filename="${VERIFIER}"`);
    return c.html(await readFile(installPath("dist", VERIFIER), "utf8"));
  });
  return api.route("/", errandsApi(services));
}
