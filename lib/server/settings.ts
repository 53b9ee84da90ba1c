import path from "node:path";
import { z } from "zod";
import type { OidcSettings } from "@/lib/access/oidc";
import type { ScittService } from "@/lib/anchoring/scrapi";
import { parseInput } from "@/lib/input";
import type { NotifySettings } from "@/lib/notify/settings";
import { Problem } from "@/lib/problem";
import { KEY_FORMAT, readServiceKeys } from "@/lib/proof/scitt/keys";
import { type Network, readNetworks } from "./client-address";

const longSecret = z.string().min(32, "Must be at least 32 characters.");
const httpUrl = z.url({ protocol: /^https?$/, error: "Must be an http or https address." });
const flag = z.stringbool("Must be true or false.");
const fitsInHeader = z.regex(/^[!-~]+$/, "Must be ASCII without spaces.");
const isBareAddress = z.regex(/^[^@?#]+$/, "Must have no credentials, query or fragment.");

function amount(unit: string, max: number) {
  const error = `Must be a whole number of ${unit}, from 1 to ${max}.`;
  return z.coerce.number(error).int(error).min(1, error).max(max, error);
}

const environment = z.object({
  PORT: z.coerce.number("Must be a port number.").int().min(1).max(65_535).default(3000),
  COUNTERSIGN_HOST: z.string().default("127.0.0.1"),
  COUNTERSIGN_URL: httpUrl
    .refine((url) => !URL.canParse(url) || new URL(url).pathname === "/", "Must have no path.")
    .optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "Must begin with postgres://.")
    .optional(),
  COUNTERSIGN_DATA_DIR: z.string().default("countersign-data"),
  COUNTERSIGN_SECRET: longSecret.optional(),
  COUNTERSIGN_ADMIN_KEY: longSecret.check(fitsInHeader).optional(),
  COUNTERSIGN_OIDC_ISSUER: httpUrl
    .regex(
      /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/i,
      "Must be https, except on this machine.",
    )
    .check(isBareAddress)
    .transform((url) => url.replace(/\/\.well-known\/openid-configuration$/, ""))
    .optional(),
  COUNTERSIGN_OIDC_CLIENT_ID: z.string().optional(),
  COUNTERSIGN_OIDC_CLIENT_SECRET: z.string().optional(),
  COUNTERSIGN_PASSWORDS: flag.default(true),
  COUNTERSIGN_TRUSTED_PROXIES: z
    .string()
    .transform(readNetworks)
    .refine((networks) => networks !== undefined, "Must be IP addresses or CIDR ranges, with commas between.")
    .optional(),
  COUNTERSIGN_KEY_RATE_LIMIT: amount("requests a second", 1_000_000).default(30_000),
  COUNTERSIGN_METRICS_TOKEN: longSecret.check(fitsInHeader).optional(),
  COUNTERSIGN_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error"]))
    .default("info"),
  COUNTERSIGN_CAPTURE_DAYS: amount("days", 3650).default(30),
  COUNTERSIGN_SCITT_URL: httpUrl.check(isBareAddress).optional(),
  COUNTERSIGN_SCITT_KEY: z
    .string()
    .transform(readServiceKeys)
    .refine((keys) => keys !== undefined, `Must be ${KEY_FORMAT}.`)
    .optional(),
  COUNTERSIGN_SCITT_TOKEN: z.string().check(fitsInHeader).optional(),
  COUNTERSIGN_SCITT_INTERVAL: amount("seconds", 86_400).default(300),
  COUNTERSIGN_SCITT_TIMEOUT: amount("seconds", 120).default(20),
  COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS: flag.default(false),
  COUNTERSIGN_SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: "Must be an smtp or smtps address." })
    .optional(),
  COUNTERSIGN_SMTP_FROM: z.string().includes("@", "Must be an email address.").optional(),
});

type Environment = z.output<typeof environment>;

export interface Settings {
  port: number;
  host: string;
  url: string;
  databaseUrl?: string;
  dataDir: string;
  secret?: string;
  operatorKey?: string;
  oidc?: OidcSettings;
  passwords: boolean;
  /** Whose X-Forwarded-For is believed. */
  trustedProxies: Network[];
  /** Requests a second, for each key on each replica. */
  keyRateLimit: number;
  metricsToken?: string;
  logLevel: string;
  /** How long captured runs are kept. */
  captureDays: number;
  scitt?: ScittService;
  notify: NotifySettings;
}

export function readSettings(variables: Record<string, string | undefined>): Settings {
  // Files of settings leave blanks and stray spaces behind. A blank is a setting that is not there.
  const given = Object.entries(variables).map(([name, value]) => [name, value?.trim() || undefined]);
  const env = parseInput(environment, Object.fromEntries(given));
  return {
    port: env.PORT,
    host: env.COUNTERSIGN_HOST,
    url: new URL(env.COUNTERSIGN_URL ?? listeningUrl(env.COUNTERSIGN_HOST, env.PORT)).origin,
    databaseUrl: env.DATABASE_URL,
    dataDir: path.resolve(env.COUNTERSIGN_DATA_DIR),
    secret: env.COUNTERSIGN_SECRET,
    operatorKey: env.COUNTERSIGN_ADMIN_KEY,
    oidc: signOnProvider(env),
    passwords: env.COUNTERSIGN_PASSWORDS,
    trustedProxies: env.COUNTERSIGN_TRUSTED_PROXIES ?? [],
    keyRateLimit: env.COUNTERSIGN_KEY_RATE_LIMIT,
    metricsToken: env.COUNTERSIGN_METRICS_TOKEN,
    logLevel: env.COUNTERSIGN_LOG_LEVEL,
    captureDays: env.COUNTERSIGN_CAPTURE_DAYS,
    scitt: scittService(env),
    notify: { allowPrivate: env.COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS, smtp: mailServer(env) },
  };
}

function signOnProvider(env: Environment): OidcSettings | undefined {
  const {
    COUNTERSIGN_OIDC_ISSUER: issuer,
    COUNTERSIGN_OIDC_CLIENT_ID: clientId,
    COUNTERSIGN_OIDC_CLIENT_SECRET: clientSecret,
  } = env;
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret };
  if (issuer || clientId || clientSecret) {
    const absent = issuer ? `CLIENT_${clientId ? "SECRET" : "ID"}` : "ISSUER";
    throw missing(`COUNTERSIGN_OIDC_${absent}`, "single sign-on");
  }
  if (!env.COUNTERSIGN_PASSWORDS)
    throw new Problem(
      "invalid_input",
      "COUNTERSIGN_PASSWORDS: Must be true unless single sign-on is set up.",
    );
}

function mailServer(env: Environment): NotifySettings["smtp"] {
  const { COUNTERSIGN_SMTP_URL: url, COUNTERSIGN_SMTP_FROM: from } = env;
  if (url && from) return { url, from };
  if (url || from) throw missing(url ? "COUNTERSIGN_SMTP_FROM" : "COUNTERSIGN_SMTP_URL", "email");
}

function scittService(env: Environment): ScittService | undefined {
  const { COUNTERSIGN_SCITT_URL: url, COUNTERSIGN_SCITT_KEY: keys, COUNTERSIGN_SCITT_TOKEN: token } = env;
  if (!url && !keys && !token) return undefined;
  if (!url || !keys) throw missing(url ? "COUNTERSIGN_SCITT_KEY" : "COUNTERSIGN_SCITT_URL", "anchoring");
  return {
    url: new URL(url).href.replace(/\/+$/, ""),
    keys,
    token,
    intervalSeconds: env.COUNTERSIGN_SCITT_INTERVAL,
    timeoutSeconds: env.COUNTERSIGN_SCITT_TIMEOUT,
  };
}

function missing(setting: string, feature: string): Problem {
  return new Problem("invalid_input", `${setting}: Must be set for ${feature}.`);
}

/** How a link names the address that the server listens on. */
export function listeningUrl(host: string, port: number): string {
  if (host === "0.0.0.0" || host === "::") return `http://localhost:${port}`;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}
