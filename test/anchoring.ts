// A test workspace that anchors to a service of its own.
import { eq, sql } from "drizzle-orm";
import { onTestFinished } from "vitest";
import { anchorWorkspace } from "@/lib/anchoring/anchor-checkpoints";
import { createRouter } from "@/lib/api/router";
import { anchoring } from "@/lib/db/schema";
import { readSettings } from "@/lib/server/settings";
import { signedWorkspace } from "./rewrite";
import { startService } from "./scitt";
import { caller, services } from "./workspace";

export const TOKEN = "a-token-for-the-service";

export async function anchoredWorkspace(environment: Record<string, string> = {}) {
  const [ws, service] = await Promise.all([signedWorkspace(), startService()]);
  onTestFinished(service.close);
  const { scitt } = readSettings({
    COUNTERSIGN_SCITT_URL: `${service.url}/scitt/`,
    COUNTERSIGN_SCITT_KEY: service.log.pem,
    COUNTERSIGN_SCITT_TOKEN: TOKEN,
    ...environment,
  });
  const configured = { ...services, scitt };
  const auditor = caller(ws.auditor.key, createRouter(configured));
  const row = eq(anchoring.workspace, ws.id);
  const anchor = (stop?: AbortSignal) => anchorWorkspace(configured, ws.id, stop);
  const change = (changes: object) => services.db.update(anchoring).set(changes).where(row);

  return {
    ...{ ...ws, service, configured, anchor, change },
    listed: async (query = "") => (await auditor.get(`/chain/anchors${query}`)).body,
    /** Skips the wait, and takes the next turn. */
    async anchorLater() {
      await change({ dueAt: "2020-01-01T00:00:00Z" });
      await anchor();
    },
    async secondsToWait() {
      const seconds = sql`ceil(extract(epoch from ${anchoring.dueAt} - now()))`.mapWith(Number);
      return (await services.db.select({ seconds }).from(anchoring).where(row))[0]?.seconds;
    },
  };
}
