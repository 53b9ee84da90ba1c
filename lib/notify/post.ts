import { lookup } from "node:dns";
import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { addAbortSignal } from "node:stream";
import ipaddr from "ipaddr.js";
import { Problem } from "@/lib/problem";
import type { NotifySettings } from "./settings";

/** Refuses a host that is plainly not on the public internet. A name is judged when it is resolved. */
export function checkAddress(host: string, { allowPrivate }: NotifySettings): void {
  const address = host.replace(/^\[|\]$/g, "");
  const isPrivate = ipaddr.isValid(address) && ipaddr.process(address).range() !== "unicast";
  if (allowPrivate || !isPrivate) return;
  throw new Problem(
    "invalid_input",
    "That is a private address. The operator can allow those with COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS.",
  );
}

interface Message {
  body: string;
  headers: Record<string, string>;
  signal: AbortSignal;
  timeLimitMs: number;
}

/** Posts JSON and returns the status. It follows no redirect, and reads no answer. */
export async function post(
  target: string,
  { body, headers, signal, timeLimitMs }: Message,
  settings: NotifySettings,
): Promise<number> {
  const url = new URL(target);
  checkAddress(url.hostname, settings);
  const request = (url.protocol === "https:" ? https : http).request(url, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "Countersign", ...headers },
    lookup: checkedLookup(settings),
    agent: false,
    signal,
  });
  addAbortSignal(AbortSignal.timeout(timeLimitMs), request);
  const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
  response.destroy();
  return response.statusCode ?? 0;
}

/** Judges the very addresses that are connected to, so that a name cannot change its answer in between. */
function checkedLookup(settings: NotifySettings): LookupFunction {
  return (host, options, answer) =>
    lookup(host, options, (error, found, family) => {
      try {
        for (const each of error ? [] : [found].flat())
          checkAddress(typeof each === "string" ? each : each.address, settings);
      } catch (refusal) {
        return answer(refusal as Error, "");
      }
      answer(error, found, family);
    });
}
