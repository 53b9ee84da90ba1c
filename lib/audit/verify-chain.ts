import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { readHead, streamEntries } from "@/lib/ledger/read";
import { type Verdict, verifyLinks } from "@/lib/proof/verify-links";

/** Reads every stored entry afresh. Nothing is remembered from one check to the next. */
export async function verifyChain({ db, actor }: Context): Promise<Verdict> {
  requirePermission(actor.role, "readAll");
  const head = await readHead(db, actor.workspace);
  return verifyLinks(head, streamEntries(db, actor.workspace, { to: head.end }));
}
