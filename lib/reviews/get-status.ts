import { and, count, eq, max } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import { getAlarm } from "@/lib/audit/read-chain";
import type { Context } from "@/lib/context";
import { reviews, workspaces } from "@/lib/db/schema";
import type { Workspace } from "@/lib/ledger/draft";
import type { Alarm } from "@/lib/proof/verify-served";

export interface WorkspaceStatus {
  waiting: number;
  /** The seq of the newest waiting call. It rises only when one arrives. */
  newest: number;
  stop: Workspace["stop"];
  alarm: Alarm | null;
}

/** What every page shows. */
export async function getStatus(ctx: Context): Promise<WorkspaceStatus> {
  const { db, actor } = ctx;
  requirePermission(actor.role, "readAll");
  const [[pending], [workspace], alarm] = await Promise.all([
    db
      .select({ waiting: count(), newest: max(reviews.seq) })
      .from(reviews)
      .where(and(eq(reviews.workspace, actor.workspace), eq(reviews.status, "pending"))),
    db.select({ stop: workspaces.stop }).from(workspaces).where(eq(workspaces.id, actor.workspace)),
    getAlarm(ctx),
  ]);
  return {
    waiting: pending?.waiting ?? 0,
    newest: pending?.newest ?? 0,
    stop: workspace?.stop ?? null,
    alarm,
  };
}
