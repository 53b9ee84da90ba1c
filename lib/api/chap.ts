import { Hono } from "hono";
import type { Services } from "@/lib/context";
import { dispatch } from "@/lib/coordinator/dispatch";
import { CODES } from "@/lib/coordinator/errors";
import { isProblem } from "@/lib/problem";
import { type Env, exactJson, limitBody, readJson, requireKey } from "./http";

/** CHAP's JSON-RPC. As the protocol has it, a refusal is a 200 with an error inside. */
export function chapApi(services: Services): Hono<Env> {
  return new Hono<Env>().post("/", requireKey(services), limitBody, async (c) => {
    const envelope = await readJson(c).catch((error: unknown) =>
      isProblem(error) ? error : Promise.reject(error),
    );
    if (isProblem(envelope)) {
      return c.json({ jsonrpc: "2.0", id: null, error: { code: CODES.parse, message: envelope.message } });
    }
    const exactNumbers = c.req.query("numbers") === "exact";
    return exactJson(c, await dispatch(c.var.ctx, envelope, { exactNumbers }));
  });
}
