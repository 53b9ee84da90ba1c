import { z } from "zod";
import { manage } from "@/lib/access/manage";
import type { Context } from "@/lib/context";
import { parseInput, prose } from "@/lib/input";
import { topics } from "@/lib/ledger/changes";

export const stopInput = z.object({ reason: prose.pipe(z.string("A reason is required.")) });

/** From now on nothing is approved, and no agent collects an approval. Denials still go through. */
export async function stopReleases(ctx: Context, input: unknown): Promise<void> {
  const { reason } = parseInput(stopInput, input);
  await manage(ctx, [], async (draft) => {
    if (!draft.workspace.stop) draft.append("countersign.stop", ctx.actor.participant, { reason });
  });
}

export async function resumeReleases(ctx: Context): Promise<void> {
  await manage(ctx, [], async (draft) => {
    if (draft.workspace.stop) draft.append("countersign.resume", ctx.actor.participant, {});
  });
  ctx.changes.publish([topics.releasesResumed(ctx.actor.workspace)]);
}
