import type { IncomingMessage, ServerResponse } from "node:http";
import { log } from "@/lib/log";

/** The words of our routes, and the ids of calls. A token is longer than any word. */
const HARMLESS = /^([a-z_.-]{0,20}|v1|(req|tsk)_[0-9A-Za-z]{24,26})$/;

export function logRequest({ method, url = "" }: IncomingMessage, response: ServerResponse): void {
  const began = performance.now();
  response.on("close", () => {
    const status = response.headersSent ? response.statusCode : undefined;
    log.debug(
      { method, path: harmlessPath(url), status, ms: Math.round(performance.now() - began) },
      "Request",
    );
  });
}

/** Invitations have their token in the path, and searches their text in the query. */
function harmlessPath(url: string): string {
  const segments = url.replace(/\?.*/, "").split("/", 8);
  return segments.map((segment) => (HARMLESS.test(segment) ? segment : "*")).join("/");
}
