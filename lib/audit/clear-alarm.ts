import { z } from "zod";
import { deriveSecret } from "@/lib/access/tokens";
import type { Context } from "@/lib/context";
import { parseInput, prose } from "@/lib/input";
import { readEntries } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import { pagesOf } from "@/lib/proof/verify-served";
import { Walk } from "@/lib/proof/walk";
import { readSigning, updateSigning } from "./proof-store";

const clearInput = z.object({ reason: prose.pipe(z.string("A reason is required.")) });

/** Accepts the chain as it now is, says so on the chain, and signs it afresh. Returns the new checkpoint. */
export async function clearAlarm(ctx: Context, input: unknown): Promise<{ checkpoint: string }> {
  const { db, ledger, signer, actor } = ctx;
  const { workspace } = actor;
  if (actor.role !== "operator") throw new Problem("forbidden", "Only the operator clears the alarm.");
  const { reason } = parseInput(clearInput, input);
  const { alarm, head, checkpoint: abandoned } = await signer.seal(workspace);
  const noAlarm = new Problem("no_alarm", `No alarm is raised in ${workspace}.`);
  if (!alarm) throw noAlarm;

  const walk = new Walk();
  for await (const page of pagesOf((range) => readEntries(db, workspace, range), 0, head.end)) {
    for (const entry of page) walk.add(entry);
  }
  const fault = walk.links.faultAgainst(head) ?? walk.timeFault;
  if (fault)
    throw new Problem("chain_broken", `A broken chain is never signed: restore a sound one. ${fault.reason}`);

  await ledger.transact(actor, {}, async (draft, tx) => {
    const row = await readSigning(tx, workspace);
    draft.append("countersign.clear_alarm", actor.participant, { reason, alarm: alarm.reason, abandoned });
    const { chainLength: length, chainHead: hash } = draft.workspace;
    const clearing = signer.vouchFor(workspace, draft.now, { length, hash });
    if (!row.alarm || !(await updateSigning(tx, row, { alarm: null, checkpoint: null, clearing })))
      throw noAlarm;
  });
  const seal = await signer.seal(workspace);
  if (seal.checkpoint && !seal.alarm) return { checkpoint: seal.checkpoint };
  throw new Problem("alarm_raised", `The alarm was raised again. ${seal.alarm?.reason}`);
}

/** With this, the command line shows a running server that it can read the root secret. */
export function clearingToken(secret: string, workspace: string): string {
  return deriveSecret(secret, `clear the alarm of ${workspace}`);
}
