// Whose turn it is to anchor a workspace. Times are the database's, the one clock that replicas share.
import { and, eq, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import type { Database } from "@/lib/db/client";
import { anchoring, anchors, signing } from "@/lib/db/schema";

export type Turn = typeof anchoring.$inferSelect;
export type NewAnchor = Omit<typeof anchors.$inferInsert, "workspace" | "turn">;

export interface Outcome extends Partial<Pick<Turn, "submission" | "failures" | "error">> {
  waitSeconds: number;
  anchor?: NewAnchor;
}

const isDue = lte(anchoring.dueAt, sql`now()`);
const after = (seconds: number): SQL => sql`now() + make_interval(secs => ${seconds})`;

/** The workspaces that have a checkpoint to anchor, and have waited long enough. */
export async function listDue(db: Database): Promise<string[]> {
  const isNew = sql`${signing.checkpoint} is distinct from ${anchoring.anchored}`;
  const rows = await db
    .select({ workspace: signing.workspace })
    .from(signing)
    .leftJoin(anchoring, eq(anchoring.workspace, signing.workspace))
    .where(and(isNull(signing.alarm), isNew, or(isNull(anchoring.dueAt), isDue)));
  return rows.map((row) => row.workspace);
}

/** Undefined if it is too early, as it is while another replica has the turn. No lock outlasts this call. */
export async function takeTurn(db: Database, workspace: string, seconds: number): Promise<Turn | undefined> {
  const dueAt = after(seconds);
  const [turn] = await db
    .insert(anchoring)
    .values({ workspace, dueAt, turn: 1 })
    .onConflictDoUpdate({
      target: anchoring.workspace,
      set: { dueAt, turn: sql`${anchoring.turn} + 1` },
      setWhere: isDue,
    })
    .returning();
  return turn;
}

export function endTurn(db: Database, { workspace, turn }: Turn, outcome: Outcome): Promise<void> {
  const { waitSeconds, anchor, ...changes } = outcome;
  return db.transaction(async (tx) => {
    const { count } = await tx
      .update(anchoring)
      .set({ ...changes, anchored: anchor?.checkpoint, dueAt: after(waitSeconds) })
      .where(and(eq(anchoring.workspace, workspace), eq(anchoring.turn, turn)));
    if (count === 1 && anchor) await tx.insert(anchors).values({ ...anchor, workspace, turn });
  });
}
