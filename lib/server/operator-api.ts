import { rm } from "node:fs/promises";
import path from "node:path";
import { Hono, type MiddlewareHandler } from "hono";
import { deriveSecret, newId, tokensMatch } from "@/lib/access/tokens";
import { takeSnapshot } from "@/lib/backup/snapshot";
import { writeBackup } from "@/lib/backup/write-file";
import type { Services } from "@/lib/context";
import { startMetrics } from "@/lib/monitoring/metrics";
import { Problem } from "@/lib/problem";
import type { Listener } from "./listen";
import type { Settings } from "./settings";

/** What serves whoever runs the server, and no workspace. */
export function operatorApi(services: Services, settings: Settings, { answered }: Listener): Hono {
  const api = new Hono();
  const { metricsToken, databaseUrl, dataDir } = settings;

  if (metricsToken) {
    const readMetrics = startMetrics(services, answered);
    api.get(
      "/metrics",
      requireToken(metricsToken, "Send COUNTERSIGN_METRICS_TOKEN as a bearer token."),
      async (c) =>
        c.body(await readMetrics(), 200, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }),
    );
  }

  // This process has the embedded database to itself, so it takes the backup. The file stays in the data
  // directory: no data crosses the network, and no slow reader holds the one connection.
  if (!databaseUrl) {
    const refusal = "Only `countersign backup`, with this server's secret, can do this.";
    api.post("/api/backups", requireToken(backupToken(services.secret), refusal), async (c) => {
      const name = newId("backup");
      const file = path.join(dataDir, name);
      const secret = { value: services.secret, travels: c.req.query("secret") === "true" };
      await takeSnapshot(services.db, secret, (backup) => writeBackup(file, backup));
      // The command was interrupted, and will not come for it.
      if (c.req.raw.signal.aborted) await rm(file);
      return c.json({ name }, 201);
    });
  }
  return api;
}

export function backupToken(secret: string): string {
  return deriveSecret(secret, "take a backup");
}

function requireToken(token: string, refusal: string): MiddlewareHandler {
  return (c, next) => {
    const given = c.req.header("authorization")?.replace(/^Bearer +/i, "");
    if (tokensMatch(given ?? "", token)) return next();
    throw new Problem("unauthenticated", refusal);
  };
}
