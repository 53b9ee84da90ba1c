// SCRAPI, the HTTP interface of a SCITT transparency service. Nothing that the service says is trusted.
import { memberOf, type PublicKey, readCbor } from "@/lib/proof/scitt/cose";

export interface ScittService {
  /** With no trailing slash. */
  url: string;
  keys: PublicKey[];
  token?: string;
  /** The least time between two anchors of one workspace. */
  intervalSeconds: number;
  timeoutSeconds: number;
}

export type Answer =
  | { kind: "receipt"; receipt: Uint8Array }
  | { kind: "running"; location: string; retryAfter: number }
  | Failure;

/** After an `outage` the same request may yet succeed. After a `refusal` only a new registration can. */
export interface Failure {
  kind: "outage" | "refusal";
  reason: string;
  retryAfter?: number;
}

const MAX_BODY_BYTES = 16_384;
const MAX_LOCATION_LENGTH = 2000;
const MAX_QUOTE_LENGTH = 200;
/** Draft 11 answers 202 and then 204. The drafts before it answer 303 and then 302. */
const RUNNING = [202, 204, 302, 303];
/** The labels of `title` and `detail` in RFC 9290's problem details. */
const PROBLEM_TEXTS = [-1, -2];

export function register(service: ScittService, statement: Uint8Array, stop?: AbortSignal): Promise<Answer> {
  return ask(service, `${service.url}/entries`, stop, statement);
}

export function poll(service: ScittService, location: string, stop?: AbortSignal): Promise<Answer> {
  return ask(service, location, stop);
}

async function ask(
  service: ScittService,
  url: string,
  stop?: AbortSignal,
  statement?: Uint8Array,
): Promise<Answer> {
  // Checked at each use, since a location also comes back from the database.
  if (URL.parse(url)?.origin !== new URL(service.url).origin) {
    return { kind: "refusal", reason: "The receipt is said to be at another origin, which is never asked." };
  }
  const timeout = AbortSignal.timeout(service.timeoutSeconds * 1000);
  try {
    const response = await fetch(url, {
      method: statement ? "POST" : "GET",
      headers: {
        accept: "application/cose, application/scitt-receipt+cose, application/cbor",
        ...(statement && { "content-type": "application/cose" }),
        ...(service.token && { authorization: `Bearer ${service.token}` }),
      },
      body: statement && Buffer.from(statement),
      redirect: "manual",
      signal: stop ? AbortSignal.any([timeout, stop]) : timeout,
    });
    const body = await readBody(response);
    if (!body) return { kind: "refusal", reason: `The service's answer is over ${MAX_BODY_BYTES} bytes.` };
    return interpret(service, response, body, statement ? undefined : url);
  } catch (error) {
    const { code = "no answer" } = ((error as Error).cause ?? {}) as { code?: string };
    const reason = timeout.aborted
      ? `The service did not answer within ${service.timeoutSeconds} s.`
      : `The service cannot be reached (${code}).`;
    return { kind: "outage", reason };
  }
}

/** Undefined if it is too long. */
async function readBody({ body }: Response): Promise<Uint8Array | undefined> {
  let read = Buffer.alloc(0);
  for await (const chunk of body ?? []) {
    if (read.length + chunk.length > MAX_BODY_BYTES) return undefined;
    read = Buffer.concat([read, chunk]);
  }
  return read;
}

function interpret(service: ScittService, response: Response, body: Uint8Array, polled?: string): Answer {
  const { status, headers, url } = response;
  if (status === 200 || status === 201) return { kind: "receipt", receipt: body };

  const retryAfter = secondsIn(headers.get("retry-after") ?? "");
  if (RUNNING.includes(status)) {
    const given = headers.get("location") ?? polled;
    const location = given && URL.parse(given, url)?.href;
    if (location && location.length <= MAX_LOCATION_LENGTH) return { kind: "running", location, retryAfter };
    return { kind: "refusal", reason: `The service answered ${status} with no usable Location.` };
  }
  const kind = status >= 500 || status === 408 || status === 429 ? "outage" : "refusal";
  return { kind, reason: `The service answered ${status}${quote(body, service.token)}.`, retryAfter };
}

/** Retry-After is a number of seconds, or a date. */
function secondsIn(header: string): number {
  return /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000 || 0;
}

/** Every member of a workspace reads this, and a service may well repeat the token that it refuses. */
function quote(body: Uint8Array, token: string | undefined): string {
  const problem = readCbor(body);
  const texts = PROBLEM_TEXTS.map((label) => memberOf(problem, label));
  const said = texts.filter((text) => typeof text === "string").join(": ");
  const safe = (token ? said.replaceAll(token, "[token]") : said).replace(/[\p{Cc}\p{Cf}]/gu, " ");
  return safe && `, saying “${safe.slice(0, MAX_QUOTE_LENGTH)}”`;
}
