import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { BadAnswerError, RefusedError } from "./errors.js";

const PAUSE_MS = { first: 250, longest: 10_000 };
const LONGEST_RETRY_AFTER_MS = 3600_000;
/** Longer than the server holds a poll. A connection that is silent for this long is dead. */
const SILENCE_MS = 45_000;

const problem = z.object({ code: z.string(), detail: z.string() });

export interface Exchange {
  method: "GET" | "POST";
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Tries until there is an answer, so it is only for calls that are safe to repeat. */
export async function send(
  url: URL,
  { signal, ...init }: Exchange,
  onTrouble: (what: string) => void,
): Promise<string> {
  for (let pause = PAUSE_MS.first; ; pause = Math.min(pause * 2, PAUSE_MS.longest)) {
    const answer = await attempt(url, init, signal).catch((error: Error) => error);
    signal?.throwIfAborted();
    if (!(answer instanceof Error) && !mayPass(answer.status)) return contentOf(answer);

    const failed = answer instanceof Error;
    if (pause === PAUSE_MS.first) onTrouble(failed ? answer.message : `HTTP ${answer.status}`);
    // Jitter keeps a fleet of agents from returning at the same moment.
    await sleep((failed ? 0 : answer.retryAfterMs) + pause * (0.5 + Math.random() / 2), undefined, {
      signal,
    });
  }
}

interface Answer {
  status: number;
  text: string;
  retryAfterMs: number;
}

async function attempt(url: URL, init: RequestInit, signal?: AbortSignal): Promise<Answer> {
  signal?.throwIfAborted();
  const cutOff = new AbortController();
  const abort = (): void => cutOff.abort();
  const timer = setTimeout(abort, SILENCE_MS);
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { ...init, redirect: "manual", signal: cutOff.signal });
    return { status: response.status, text: await response.text(), retryAfterMs: retryAfterMs(response) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** The header holds either seconds or a date. */
function retryAfterMs({ headers }: Response): number {
  const value = headers.get("retry-after") ?? "";
  const asked = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Math.min(Math.max(asked || 0, 0), LONGEST_RETRY_AFTER_MS);
}

function mayPass(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

function contentOf({ status, text }: Answer): string {
  if (status === 200 || status === 201) return text;
  if (status < 400) throw new BadAnswerError(`The answer was HTTP ${status}. Check COUNTERSIGN_URL.`);
  const { code = "unknown", detail = text.slice(0, 200) } = problem.safeParse(jsonIn(text)).data ?? {};
  throw new RefusedError(status, code, detail);
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
