import { eq } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { entries } from "@/lib/db/schema";
import { streamEntries } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import { readCheckpoint, toBase64 } from "@/lib/proof/checkpoint";
import { verifyReceipt } from "@/lib/proof/verify-receipt";
import { findReview } from "@/lib/reviews/get-review";
import { type Download, entryJson } from "./export-chain";
import { storedTree } from "./proof-store";
import { getCheckpoint, getVerifierKey } from "./read-chain";

/** One call's entries, each with its proof of inclusion. Of the other calls it holds only hashes. */
export async function getReceipt(ctx: Context, id: string): Promise<Download> {
  const { db, actor } = ctx;
  requirePermission(actor.role, "readAll");
  await findReview(ctx, id);
  const [checkpoint, key] = [await getCheckpoint(ctx), getVerifierKey(ctx)];
  const size = readCheckpoint(checkpoint)?.size ?? 0;

  const tree = storedTree(db, actor.workspace);
  const proven = [];
  for await (const page of streamEntries(db, actor.workspace, { to: size, where: eq(entries.taskId, id) })) {
    for (const entry of page) {
      const proof = await tree.inclusionProof(entry.seq, size);
      proven.push({ entry: JSON.parse(entryJson(entry)), proof: proof.map(toBase64) });
    }
  }
  const receipt = { task_id: id, entries: proven };
  // Whoever files a receipt away should not learn years later that it never verified.
  const verdict = verifyReceipt(receipt, { checkpoint, key }, {});
  if (!verdict.ok) throw new Problem("chain_broken", `This call's record does not verify. ${verdict.reason}`);

  const text = JSON.stringify({ id: actor.workspace, receipt, checkpoint, verifier_key: key }, null, 2);
  return { fileName: `${id}-receipt.json`, mediaType: "application/json", chunks: only(`${text}\n`) };
}

async function* only(text: string): AsyncGenerator<string> {
  yield text;
}
