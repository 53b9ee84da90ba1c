import { manage } from "@/lib/access/manage";
import { requirePermission } from "@/lib/access/permissions";
import { encodeNumbers } from "@/lib/chap/numbers";
import type { Context } from "@/lib/context";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { type Policy, policyOf } from "./get-policy";
import { policyInput } from "./rules-input";

/** Replaces the rules for calls to come. A call that is already waiting keeps the rules that held it. */
export async function setPolicy(ctx: Context, input: unknown): Promise<Policy> {
  requirePermission(ctx.actor.role, "manage");
  const { rules, digest } = parseInput(policyInput, input);
  return manage(ctx, [], async (draft) => {
    if (digest !== undefined && digest !== policyOf(draft.workspace.rules).digest) {
      throw new Problem("stale_policy", "Someone else has changed the rules. Load theirs before you save.");
    }
    draft.append("countersign.set_policy", ctx.actor.participant, encodeNumbers({ rules }));
    return policyOf(draft.workspace.rules);
  });
}
