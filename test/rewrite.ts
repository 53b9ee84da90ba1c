// Rewrites a test workspace's chain, as someone who owns the database could.
import { eq, sql } from "drizzle-orm";
import { saveTiles } from "@/lib/audit/proof-store";
import { entries, signing, workspaces } from "@/lib/db/schema";
import { readEntries } from "@/lib/ledger/read";
import { TiledTree } from "@/lib/proof/tiles";
import { leavesOf, type Stored } from "./chains";
import { createTestWorkspace, services } from "./workspace";

export const entriesOf = ({ id }: { id: string }) => readEntries(services.db, id, {});

/** A workspace whose chain ends as `soundChain` does, and is signed. */
export async function signedWorkspace() {
  const ws = await createTestWorkspace();
  const approved = await ws.submit();
  await ws.sam.decide(approved, { decision: "approve" });
  await ws.kim.decide(await ws.submit(), { decision: "approve" });
  await ws.submit();
  await services.signer.seal(ws.id);
  return { ...ws, approved };
}

/** With `resigned`, the stored checkpoint and tree are replaced to match. */
export function overwrite({ id: workspace }: { id: string }, chain: Stored & { resigned?: boolean }) {
  return services.db.transaction(async (tx) => {
    await tx.execute(sql`alter table entries disable trigger entries_append_only`);
    await tx.delete(entries).where(eq(entries.workspace, workspace));
    await tx.insert(entries).values(chain.entries.map((entry) => ({ ...entry, workspace })));
    await tx.execute(sql`alter table entries enable trigger entries_append_only`);
    const head = { chainLength: (chain.entries.at(-1)?.seq ?? -1) + 1, chainHead: chain.head };
    await tx.update(workspaces).set(head).where(eq(workspaces.id, workspace));
    if (!chain.resigned) return;

    const { tree, changedTiles } = await new TiledTree(async () => undefined).resume(0);
    for (const leaf of leavesOf(chain.entries)) tree.append(leaf);
    await saveTiles(tx, workspace, changedTiles());
    await tx.update(signing).set({ checkpoint: chain.checkpoint }).where(eq(signing.workspace, workspace));
  });
}
