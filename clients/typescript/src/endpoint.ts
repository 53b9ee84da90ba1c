import { CountersignError } from "./errors.js";

/** As URL spells them, which is one way for each. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface Endpoint {
  /** Defaults to COUNTERSIGN_URL. */
  url?: string;
  /** Defaults to COUNTERSIGN_API_KEY. */
  apiKey?: string;
  /** Allows plain http to another machine. Defaults to COUNTERSIGN_ALLOW_INSECURE_HTTP. */
  allowInsecureHttp?: boolean;
}

export function readUrl({
  url = process.env.COUNTERSIGN_URL,
  allowInsecureHttp = /^\s*(1|true|yes|on)\s*$/i.test(process.env.COUNTERSIGN_ALLOW_INSECURE_HTTP ?? ""),
}: Endpoint): URL {
  const base = URL.parse(url?.trim() ?? "");
  if (!base || !/^https?:$/.test(base.protocol) || base.href !== `${base.origin}/`)
    throw new CountersignError(
      "COUNTERSIGN_URL must be an http or https address with nothing after the port.",
    );
  if (base.protocol === "http:" && !LOOPBACK.test(base.hostname) && allowInsecureHttp !== true)
    throw new CountersignError(
      "COUNTERSIGN_URL is plain http to another machine, where anyone in between can read the key and forge an " +
        "approval. Use https, or set COUNTERSIGN_ALLOW_INSECURE_HTTP=1 on a network you trust.",
    );
  return base;
}

export function readApiKey({ apiKey = process.env.COUNTERSIGN_API_KEY }: Endpoint): string {
  const key = apiKey?.trim() ?? "";
  if (!/^[!-~]+$/.test(key))
    throw new CountersignError("COUNTERSIGN_API_KEY must be set, in ASCII without spaces.");
  return key;
}
