import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { checkClaim, readRequest } from "./answers.js";
import type { Approval, Args, Decision, ToolCall } from "./calls.js";
import { type Endpoint, readApiKey, readUrl } from "./endpoint.js";
import { CountersignError, RefusedError } from "./errors.js";
import { type Exchange, send } from "./http.js";

const POLL_SECONDS = 30;
/** A server that answers at once must not make a wait a busy loop. */
const SHORTEST_POLL_MS = 500;
/** For a withdrawal or a report, which must not hold up the agent for long. */
const BRIEF_MS = 5000;
const MAX_BODY_BYTES = 8 * 1024 * 1024;

export interface Settings extends Endpoint {
  /** A label for what the calls belong to, such as "project:billing". */
  scope?: string;
  /** Seconds until the server closes undecided calls. */
  expiresIn?: number;
  /** Gets the links to waiting calls, and word of outages. Defaults to `console.warn`. */
  log?(message: string): void;
}

export interface ReviewOptions {
  /** Whether reviewers may change the arguments. Say so only if you will run what comes back. */
  editable?: boolean;
  /** Names this one occasion. With the same key, a restarted program finds its review and does not ask again. */
  key?: string;
  /** Aborting withdraws the calls. */
  signal?: AbortSignal;
}

export class Countersign {
  readonly #base: URL;
  readonly #apiKey: string;
  readonly #extras: object;
  readonly #log: (message: string) => void;

  constructor(settings: Settings = {}) {
    this.#base = new URL("/api/v1/", readUrl(settings));
    this.#apiKey = readApiKey(settings);
    this.#extras = { scope: settings.scope, expires_in: settings.expiresIn };
    this.#log = settings.log ?? console.warn;
  }

  /** Submits calls and waits, through any outage, until all are decided. The decisions are in the same order. */
  async review<const Calls extends readonly ToolCall[]>(
    given: Calls,
    { editable = false, key = randomUUID(), signal }: ReviewOptions = {},
  ): Promise<{ [Place in keyof Calls]: Decision }> {
    // As JSON has them, so that what is compared and run later is what the reviewer saw.
    const calls: ToolCall[] = JSON.parse(JSON.stringify(given));
    const body = JSON.stringify({ ...bodyFor(calls), editable, ...this.#extras });
    if (Buffer.byteLength(body) > MAX_BODY_BYTES)
      throw new RefusedError(413, "too_large", "The body is larger than 8 MiB.");
    if (!/^[!-~]{1,256}$/.test(key))
      throw new CountersignError("A key is up to 256 characters of ASCII, without spaces.");
    signal?.throwIfAborted();
    const submit = async (signal?: AbortSignal) =>
      readRequest(
        await this.#send("requests", { method: "POST", body, headers: { "idempotency-key": key }, signal }),
        calls,
      );

    try {
      let { id, urls, decisions } = await submit(signal);
      if (!decisions) this.#log(`Waiting for review: ${urls.join(", ")}`);
      while (!decisions) {
        const earliestNext = Date.now() + SHORTEST_POLL_MS;
        const answer = readRequest(
          await this.#send(`requests/${id}?wait=${POLL_SECONDS}`, { method: "GET", signal }),
          calls,
        );
        decisions = answer.id === id ? answer.decisions : undefined;
        if (!decisions) await sleep(Math.max(0, earliestNext - Date.now()));
      }
      return decisions as { [Place in keyof Calls]: Decision };
    } catch (error) {
      // The submission may have arrived although its answer did not, so its id is asked for again.
      if (signal?.aborted)
        await this.#briefly("withdrawn", async (signal) =>
          this.#send(`requests/${(await submit(signal)).id}/cancel`, { method: "POST", signal }),
        );
      throw error;
    }
  }

  /** Claims an approved call, runs it and reports how it went. Only one claim succeeds, so it never runs twice. */
  async run<Result>(
    { reviewId, args }: Approval,
    call: (args: Args) => Result | Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    await this.#claim(reviewId, signal);
    let status = "failed";
    try {
      const result = await call(structuredClone(args));
      status = "succeeded";
      return result;
    } finally {
      const body = JSON.stringify({ status, args });
      await this.#briefly("reported", (signal) =>
        this.#send(`reviews/${reviewId}/outcome`, { method: "POST", body, signal }),
      );
    }
  }

  async #claim(reviewId: string, signal?: AbortSignal): Promise<void> {
    const body = JSON.stringify({ claimant: randomUUID() });
    for (;;) {
      try {
        return checkClaim(
          await this.#send(`reviews/${reviewId}/claim`, { method: "POST", body, signal }),
          reviewId,
        );
      } catch (error) {
        if (!(error instanceof RefusedError && error.code === "stopped")) throw error;
        await sleep(1000, undefined, { signal });
      }
    }
  }

  async #briefly(done: string, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    await work(AbortSignal.timeout(BRIEF_MS)).catch(({ message }: Error) =>
      this.#log(`A call could not be ${done}: ${message}`),
    );
  }

  #send(path: string, exchange: Exchange): Promise<string> {
    const headers = {
      authorization: `Bearer ${this.#apiKey}`,
      "content-type": "application/json",
      ...exchange.headers,
    };
    return send(new URL(path, this.#base), { ...exchange, headers }, (trouble) =>
      this.#log(`Countersign is unavailable at ${this.#base.origin} (${trouble}). Still trying.`),
    );
  }
}

function bodyFor(calls: readonly ToolCall[]): object {
  return {
    approvals: calls.map(({ tool, args }, i) => ({ tool_name: tool, args, tool_call_id: `${i}` })),
    metadata: Object.fromEntries(calls.map(({ reason }, i) => [i, reason && { reason }])),
    tools: Object.fromEntries(
      calls.map(({ tool, description, parameters }) => [tool, { description, parameters }]),
    ),
  };
}
