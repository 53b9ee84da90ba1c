import { STATUS_CODES } from "node:http";
import type { Context as HonoContext, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { authenticateKey } from "@/lib/access/authenticate";
import { countKeyRequest } from "@/lib/access/limits";
import { confirmAccess } from "@/lib/access/watch-access";
import type { Download } from "@/lib/audit/export-chain";
import type { Context, Services } from "@/lib/context";
import { JsonProblem, parseJson } from "@/lib/json/parse";
import { describePath, valueAt } from "@/lib/json/pointer";
import { type Json, stringifyJson } from "@/lib/json/value";
import { PROBLEM_STATUS, Problem } from "@/lib/problem";

/** What the authenticating middleware leaves for a route. */
export type Env = { Variables: { ctx: Context; keyCheckedAt?: number } };

/** For the doors that take keys only, never cookies, so that no other site can act through a browser. */
export function requireKey(services: Services): MiddlewareHandler<Env> {
  return async (c, next) => {
    const key = c.req.header("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
    if (!key) throw new Problem("unauthenticated", "Send a key as Authorization: Bearer KEY.");
    const actor = await authenticateKey(services, key);
    await countKeyRequest(services, actor.credential);
    c.set("ctx", { ...services, actor });
    c.set("keyCheckedAt", performance.now());
    await next();
  };
}

const MAX_BODY_BYTES = 8 * 1024 * 1024;

function refuseBody(): never {
  throw new Problem("too_large", "The body is larger than 8 MiB.");
}

const limitStream = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError(c) {
    // The rest of the body is still on its way, and would be read as the next request.
    c.header("connection", "close");
    refuseBody();
  },
});

/**
 * A declared length is judged without opening the body as a stream. That is quicker, and it lets the
 * server drain a refused upload, so that the sender gets the 413 and not a broken connection.
 */
export const limitBody: MiddlewareHandler = (c, next) => {
  const length = c.req.header("content-length");
  if (length === undefined) return limitStream(c, next);
  return Number(length) > MAX_BODY_BYTES ? refuseBody() : next();
};

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** A body that comes later than this after its key was checked may have been held back past a revocation. */
const PROMPT_BODY_MS = 100;

export async function readJson(c: HonoContext): Promise<Json> {
  const bytes = await c.req.arrayBuffer();
  const checkedAt: number | undefined = c.get("keyCheckedAt");
  if (checkedAt && performance.now() - checkedAt > PROMPT_BODY_MS) await confirmAccess(c.var.ctx);
  try {
    return parseJson(utf8.decode(bytes));
  } catch (error) {
    if (error instanceof JsonProblem) throw locate(error);
    throw error instanceof TypeError ? new Problem("invalid_json", "The body is not UTF-8.") : error;
  }
}

/** Says where in the body the fault lies, and in which call if it is in one. */
function locate({ code, message, path, salvaged }: JsonProblem): Problem {
  const callId = valueAt(salvaged, [...path.slice(0, 2), "tool_call_id"]);
  const call = typeof callId === "string" && `Call ${JSON.stringify(callId.slice(0, 200))}`;
  const place = describePath(path.slice(0, 8)).slice(0, 200).toWellFormed();
  return new Problem(code, [call, place, message].filter(Boolean).join(": "));
}

/** As `c.json`, but numbers keep their digits. */
export function exactJson(c: HonoContext, value: unknown, status: ContentfulStatusCode = 200): Response {
  return c.body(stringifyJson(value), status, { "content-type": "application/json" });
}

/** An RFC 9457 problem document. */
export function problemDocument(c: HonoContext, { code, message, retryAfter }: Problem): Response {
  const status = PROBLEM_STATUS[code];
  if (status === 401) c.header("www-authenticate", "Bearer");
  if (retryAfter) c.header("retry-after", `${retryAfter}`);
  const document = { type: "about:blank", title: STATUS_CODES[status], status, code, detail: message };
  return c.json(document, status, { "content-type": "application/problem+json" });
}

const PIECE_CHARACTERS = 64 * 1024;

/** The caller's access is confirmed for each piece, so a download breaks off when they lose it. */
export function download(c: HonoContext<Env>, { fileName, mediaType, chunks }: Download): Response {
  const iterator = chunks[Symbol.asyncIterator]();
  const body = new ReadableStream({
    // Pulled only as fast as the client reads.
    async pull(controller) {
      let [piece, done] = ["", false];
      while (!done && piece.length < PIECE_CHARACTERS) {
        const next = await iterator.next();
        if (next.done) done = true;
        else piece += next.value;
      }
      await confirmAccess(c.var.ctx);
      controller.enqueue(Buffer.from(piece));
      if (done) controller.close();
    },
  });
  return c.body(body, 200, {
    "content-type": mediaType,
    "content-disposition": `attachment; filename="${fileName}"`,
  });
}
