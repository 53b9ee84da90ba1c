// Rewrites a test workspace's chain, as someone who owns the database could.
import { readEntries } from "@/lib/ledger/read";
import { overwriteChain } from "./overwrite";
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

export const overwrite = ({ id }: { id: string }, chain) => overwriteChain(services.db, id, chain);
