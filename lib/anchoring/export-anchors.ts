import { and, asc, eq, inArray, sql } from "drizzle-orm";
import { readSigning, storedTree } from "@/lib/audit/proof-store";
import type { Services } from "@/lib/context";
import type { Database } from "@/lib/db/client";
import { anchors } from "@/lib/db/schema";
import { openCheckpoint, readCheckpoint, toBase64 } from "@/lib/proof/checkpoint";
import { provesConsistency } from "@/lib/proof/merkle";
import type { Seal } from "@/lib/proof/verify-served";
import { type Anchor, mayBeAbandoned, presentAnchor } from "./read-anchors";

/** A verifier holds an export's anchors in memory, and a year can make 100,000. */
export const MAX_EXPORTED_ANCHORS = 100;

export interface AnchoredSeal extends Seal {
  /** Each with the proof that the seal's checkpoint extends it. Absent where there are none. */
  anchors?: (Anchor & { consistency: string[] })[];
}

export async function sealWithAnchors({ db, signer }: Services, workspace: string): Promise<AnchoredSeal> {
  // In this order, so that no anchor is newer than the seal.
  const rows = await sampleAnchors(db, workspace);
  const seal = await signer.seal(workspace);
  if (rows.length === 0) return seal;

  const { clearing } = await readSigning(db, workspace);
  const head = seal.alarm ? undefined : readCheckpoint(seal.checkpoint ?? "");
  const tree = storedTree(db, workspace);
  const exported = [];
  for (const row of rows) {
    const old = openCheckpoint(row.checkpoint, seal.key);
    const fits = head && old && old.size <= head.size;
    const proof = fits ? await tree.consistencyProof(old.size, head.size) : [];
    // An anchor that the chain contradicts stays in, for the verifier to find, unless the operator has
    // owned up to the loss on the chain.
    if ((fits && provesConsistency(proof, old, head)) || !mayBeAbandoned(row, clearing)) {
      exported.push({ ...presentAnchor(row), consistency: proof.map(toBase64) });
    }
  }
  return { ...seal, anchors: exported };
}

/** The newest, and others spread evenly over the past: an old anchor shows that its entries are old. */
function sampleAnchors(db: Database, workspace: string) {
  const ofWorkspace = eq(anchors.workspace, workspace);
  const bands = db
    .select({
      turn: anchors.turn,
      band: sql`ntile(${MAX_EXPORTED_ANCHORS}) over (order by ${anchors.turn})`.as("band"),
    })
    .from(anchors)
    .where(ofWorkspace)
    .as("bands");
  const lastOfEach = db
    .select({ turn: sql`max(${bands.turn})` })
    .from(bands)
    .groupBy(sql`${bands.band}`);
  return db
    .select()
    .from(anchors)
    .where(and(ofWorkspace, inArray(anchors.turn, lastOfEach)))
    .orderBy(asc(anchors.turn));
}
