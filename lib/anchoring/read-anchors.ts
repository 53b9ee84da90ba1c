import { base64 } from "@scure/base";
import { and, desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { readSigning } from "@/lib/audit/proof-store";
import type { Context } from "@/lib/context";
import { anchoring, anchors, type Clearing } from "@/lib/db/schema";
import { parseInput, wholeNumber } from "@/lib/input";
import { readHead } from "@/lib/ledger/read";
import { ed25519Pem } from "@/lib/proof/scitt/keys";

const PAGE_SIZE = 100;

export interface Anchoring {
  service: string;
  latest: { size: number; anchored_at: string } | null;
  /** How many entries no anchor covers yet. */
  behind: number;
  /** True while the alarm is raised. */
  paused: boolean;
  /** The last failure since the latest anchor. */
  error: { at: string; message: string } | null;
}

/** The statement and the receipt are COSE, in base 64. */
export interface Anchor {
  size: number;
  checkpoint: string;
  service: string;
  anchored_at: string;
  statement: string;
  receipt: string;
}

type AnchorRow = typeof anchors.$inferSelect;

/** What was sent before an alarm was cleared may be of a history that was then given up. */
export function mayBeAbandoned({ sentAt }: AnchorRow, clearing: Clearing | null): boolean {
  return clearing !== null && sentAt <= clearing.at;
}

export function presentAnchor(row: AnchorRow): Anchor {
  const { size, checkpoint, service, anchoredAt: anchored_at } = row;
  const [statement, receipt] = [base64.encode(row.statement), base64.encode(row.receipt)];
  return { size, checkpoint, service, anchored_at, statement, receipt };
}

/** How anchoring stands, or null where no service is configured. */
export async function getAnchoring({ db, scitt, actor }: Context): Promise<Anchoring | null> {
  const { workspace, role } = actor;
  requirePermission(role, "readAll");
  if (!scitt) return null;
  const { alarm, clearing } = await readSigning(db, workspace);
  const [work] = await db.select().from(anchoring).where(eq(anchoring.workspace, workspace));
  const [last] = await db
    .select()
    .from(anchors)
    .where(eq(anchors.workspace, workspace))
    .orderBy(desc(anchors.turn))
    .limit(1);
  const latest =
    last && !mayBeAbandoned(last, clearing) ? { size: last.size, anchored_at: last.anchoredAt } : null;
  const { length } = await readHead(db, workspace);
  const behind = Math.max(0, length - (latest?.size ?? 0));
  return { service: scitt.url, latest, behind, paused: alarm !== null, error: work?.error ?? null };
}

export const anchorsQuery = z.object({ cursor: wholeNumber.optional() });

/** Every stored anchor, newest first, and the key with which a service checks this chain's statements. */
export async function listAnchors(
  ctx: Context,
  input: unknown,
): Promise<{ status: Anchoring | null; statement_key: string; anchors: Anchor[]; next: number | null }> {
  const { workspace, role } = ctx.actor;
  requirePermission(role, "readAll");
  const { cursor } = parseInput(anchorsQuery, input);
  const page = await ctx.db
    .select()
    .from(anchors)
    .where(and(eq(anchors.workspace, workspace), cursor === undefined ? undefined : lt(anchors.turn, cursor)))
    .orderBy(desc(anchors.turn))
    .limit(PAGE_SIZE);
  return {
    status: await getAnchoring(ctx),
    statement_key: ed25519Pem(ctx.signer.keyOf(workspace).publicKey),
    anchors: page.map(presentAnchor),
    next: page[PAGE_SIZE - 1]?.turn ?? null,
  };
}
