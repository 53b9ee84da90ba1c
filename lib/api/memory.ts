import { Hono } from "hono";
import type { Services } from "@/lib/context";
import { asProblem } from "@/lib/log";
import { captureSource } from "@/lib/memory/capture";
import { flushMemory } from "@/lib/memory/flush";
import { prepareContext } from "@/lib/memory/prepare-context";
import { remember } from "@/lib/memory/remember";
import { resolveScope } from "@/lib/memory/resolve-scope";
import { searchMemory } from "@/lib/memory/search-memory";
import { type Env, limitBody, problemDocument, readJson, requireKey } from "./http";

/** Memory, in PowerContext's wire format. */
export function memoryApi(services: Services): Hono<Env> {
  const api = new Hono<Env>().basePath("/v1");
  api.use(requireKey(services), limitBody);

  api.post("/scope-bindings/resolve", async (c) => c.json(resolveScope(c.var.ctx, await readJson(c))));
  api.post("/memory/search", async (c) => c.json(await searchMemory(c.var.ctx, await readJson(c))));
  api.post("/memory/remember", async (c) => c.json(await remember(c.var.ctx, await readJson(c))));
  api.post("/context/prepare", async (c) => c.json(await prepareContext(c.var.ctx, await readJson(c))));
  api.post("/sources/content", async (c) => c.json(await captureSource(c.var.ctx, await readJson(c)), 202));
  api.post("/memory/flush", async (c) => c.json(await flushMemory(c.var.ctx, await readJson(c))));

  // The same status and headers as at every other door, around PowerContext's own body.
  return api.onError((error, c) => {
    const problem = asProblem(error);
    const { status, headers } = problemDocument(c, problem);
    headers.set("content-type", "application/json");
    return Response.json(
      { error: { code: problem.code, message: problem.message, details: null } },
      { status, headers },
    );
  });
}
