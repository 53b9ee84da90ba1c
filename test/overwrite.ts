import { eq, sql } from "drizzle-orm";
import { saveTiles } from "@/lib/audit/proof-store";
import type { Database } from "@/lib/db/client";
import { entries, signing, workspaces } from "@/lib/db/schema";
import { TiledTree } from "@/lib/proof/tiles";
import { leavesOf, type Stored } from "./chains";

/** Replaces a chain. With `resigned`, the stored checkpoint and tree are replaced to match. */
export function overwriteChain(db: Database, workspace: string, chain: Stored & { resigned?: boolean }) {
  return db.transaction(async (tx) => {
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
