import { GENESIS, type Head } from "@/lib/chap/link";
import type { Queryable } from "@/lib/db/client";
import { readEntries } from "@/lib/ledger/read";
import { openCheckpoint } from "@/lib/proof/checkpoint";
import { provesConsistency, type TreeHead } from "@/lib/proof/merkle";
import type { Tile } from "@/lib/proof/tiles";
import { countEntries } from "@/lib/proof/verdict";
import { pagesOf, type Seal } from "@/lib/proof/verify-served";
import { Walk } from "@/lib/proof/walk";
import { storedTree } from "./proof-store";

/** All that the chain in the database has to agree with before it is signed. */
export interface Known {
  key: string;
  /** The latest checkpoint in the database, and the one in this server's data directory. */
  stored: string | null;
  own: string | null;
  /** Heads that the chain is known to have had. */
  heads: readonly Head[];
}

/** Grows the tree to the head, or says why the chain does not continue what is known of it. */
export async function extendTree(
  db: Queryable,
  workspace: string,
  head: Seal["head"],
  known: Known,
): Promise<{ objection: string } | { head: TreeHead; tiles: Tile[] }> {
  const [stored, own] = [known.stored, known.own].map((note) =>
    note ? openCheckpoint(note, known.key) : null,
  );
  if (stored === undefined || own === undefined) {
    return {
      objection: "The last checkpoint was not signed with this server's key: it, or the secret, has changed.",
    };
  }
  if (head.end === 0) return { objection: "The chain has lost all of its entries." };
  const reached = Math.max(stored?.size ?? 0, own?.size ?? 0, ...known.heads.map(({ length }) => length));
  if (head.end < reached) {
    return {
      objection: `The chain was rolled back from ${countEntries(reached)} to ${head.end.toLocaleString("en")}.`,
    };
  }
  const rewritten = { objection: "The chain was rewritten: it does not continue what was written before." };
  const tiled = storedTree(db, workspace);
  if (own && !(stored && own.size <= stored.size)) {
    return { objection: "The database's checkpoint is older than the last one that this server signed." };
  }
  if (own && stored && !provesConsistency(await tiled.consistencyProof(own.size, stored.size), own, stored)) {
    return rewritten;
  }

  // The last signed entry is read again. Only if it still gives the signed root is its link one to build on.
  const marks = [stored?.size ?? 0, ...known.heads.map(({ length }) => length)];
  const start = Math.max(0, Math.min(...marks) - 1);
  const [first] = await readEntries(db, workspace, { from: start, limit: 1 });
  const { tree, changedTiles } = await tiled.resume(start);
  const walk = new Walk({ from: { tree, hash: start > 0 && first ? first.prevHash : GENESIS }, marks });
  for await (const page of pagesOf((range) => readEntries(db, workspace, range), start, head.end)) {
    for (const entry of page) walk.add(entry);
  }

  const fault = walk.links.faultAgainst(head) ?? walk.timeFault;
  if (fault) return { objection: fault.reason };
  if (stored && walk.marks.get(stored.size)?.root !== stored.root) return rewritten;
  if (known.heads.some(({ length, hash }) => walk.marks.get(length)?.hash !== hash)) return rewritten;
  return { head: { size: tree.size, root: tree.root }, tiles: changedTiles() };
}
