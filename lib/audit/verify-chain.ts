import { z } from "zod";
import type { Context } from "@/lib/context";
import { parseInput } from "@/lib/input";
import type { Verdict } from "@/lib/proof/verdict";
import { trustIn } from "@/lib/proof/verify-file";
import { type ChainSource, verifyServed } from "@/lib/proof/verify-served";
import { checkStretches } from "./check-stretches";
import { getLeaves, getRange, getSeal } from "./read-chain";
import { TableCheck } from "./table-check";

export const verifyInput = z.object({
  full: z.union([z.boolean(), z.stringbool()], "Expected true or false.").default(false),
  /** One that the caller saved earlier. */
  checkpoint: z.string().optional(),
});

/** Reads every stored entry afresh. With `full` it also replays them, and compares the other tables. */
export async function verifyChain(ctx: Context, input: unknown = {}): Promise<Verdict> {
  const { full, checkpoint } = parseInput(verifyInput, input);
  const seal = await getSeal(ctx);
  const source: ChainSource = {
    getRange: (range) => getRange(ctx, range),
    getLeaves: (range) => getLeaves(ctx, range),
  };
  const tables = full ? new TableCheck(ctx.db, ctx.actor.workspace) : undefined;
  const { verdict } = await verifyServed(source, seal, {
    trust: trustIn({ key: seal.key, checkpoint }),
    stretches: full ? [] : checkStretches(ctx.db, ctx.actor.workspace, seal.head.end),
    replay: tables?.replay,
    afterPage: () => tables?.compareClosed(),
    checkTables: tables && (() => tables.finish(seal.head.end)),
  });
  return verdict;
}
