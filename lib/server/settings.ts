import path from "node:path";
import { z } from "zod";
import { parseInput } from "@/lib/input";

const longSecret = z.string().min(32, "Must be at least 32 characters.");

const environment = z.object({
  PORT: z.coerce.number("Must be a port number.").int().min(1).max(65_535).default(3000),
  COUNTERSIGN_HOST: z.string().default("127.0.0.1"),
  COUNTERSIGN_URL: z
    .url({ protocol: /^https?$/, error: "Must be an http or https address." })
    .refine((url) => !URL.canParse(url) || new URL(url).pathname === "/", "Must have no path.")
    .optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "Must begin with postgres://.")
    .optional(),
  COUNTERSIGN_DATA_DIR: z.string().default("countersign-data"),
  COUNTERSIGN_SECRET: longSecret.optional(),
  COUNTERSIGN_ADMIN_KEY: longSecret.regex(/^[!-~]+$/, "Must be ASCII without spaces.").optional(),
});

export interface Settings {
  port: number;
  host: string;
  url: string;
  databaseUrl?: string;
  dataDir: string;
  secret?: string;
  operatorKey?: string;
}

export function readSettings(variables: Record<string, string | undefined>): Settings {
  // Files of settings leave blanks and stray spaces behind. A blank is a setting that is not there.
  const given = Object.entries(variables).map(([name, value]) => [name, value?.trim() || undefined]);
  const env = parseInput(environment, Object.fromEntries(given));
  return {
    port: env.PORT,
    host: env.COUNTERSIGN_HOST,
    url: new URL(env.COUNTERSIGN_URL ?? `http://${reachable(env.COUNTERSIGN_HOST)}:${env.PORT}`).origin,
    databaseUrl: env.DATABASE_URL,
    dataDir: path.resolve(env.COUNTERSIGN_DATA_DIR),
    secret: env.COUNTERSIGN_SECRET,
    operatorKey: env.COUNTERSIGN_ADMIN_KEY,
  };
}

/** How a link names the address that the server listens on. */
function reachable(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}
