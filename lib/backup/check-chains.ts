import { asc } from "drizzle-orm";
import { extendTree } from "@/lib/audit/extend-tree";
import { readSigning } from "@/lib/audit/proof-store";
import { checkpointKey } from "@/lib/audit/signer";
import { readCopy } from "@/lib/audit/signer-copy";
import type { Head } from "@/lib/chap/link";
import type { Queryable } from "@/lib/db/client";
import { workspaces } from "@/lib/db/schema";
import { readHead } from "@/lib/ledger/read";

export interface Chain {
  workspace: string;
  head: Head;
  key: string;
  /** Why a server with this secret and data directory will raise the alarm, if it will. */
  alarm?: string;
}

/** Asks of each restored chain what the signer will ask, so that no alarm comes as a surprise. */
export async function checkChains(db: Queryable, secret: string, dataDir: string): Promise<Chain[]> {
  const chains: Chain[] = [];
  for (const { id } of await db.select({ id: workspaces.id }).from(workspaces).orderBy(asc(workspaces.id))) {
    const key = checkpointKey(secret, id).verifierKey;
    const [head, row, copy] = [
      await readHead(db, id),
      await readSigning(db, id),
      await readCopy(dataDir, id),
    ];
    const own = row.clearing && row.clearing.at > copy.clearedAt ? null : copy.checkpoint;
    const grown = await extendTree(db, id, head, { key, stored: row.checkpoint, own, heads: [] });
    const alarm = row.alarm?.reason ?? ("objection" in grown ? grown.objection : undefined);
    chains.push({ workspace: id, head, key, alarm });
  }
  return chains;
}
