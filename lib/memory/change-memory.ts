import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { currentRole } from "@/lib/access/manage";
import { type Permission, requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { countTerms } from "@/lib/db/memories";
import { EVERY_AGENT, memories } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { citationOf, type Memory } from "./record";

const onMemory = z.object({ id: z.int() });

/** Lets every agent in the workspace recall a memory in its scope, or takes that back. */
export async function shareMemory(ctx: Context, input: unknown): Promise<void> {
  const { id, shared } = parseInput(onMemory.extend({ shared: z.boolean() }), input);
  await change(ctx, "manage", id, { shared });
}

/** Stops a memory from being recalled, or brings it back. */
export async function retireMemory(ctx: Context, input: unknown): Promise<void> {
  const { id, retired } = parseInput(onMemory.extend({ retired: z.boolean() }), input);
  await change(ctx, "decide", id, { retired });
}

function change(
  ctx: Context,
  permission: Permission,
  id: number,
  changes: Partial<Pick<Memory, "shared" | "retired">>,
): Promise<void> {
  requirePermission(ctx.actor.role, permission);
  return ctx.ledger.transact(ctx.actor, {}, async (draft, tx) => {
    requirePermission(currentRole(ctx, draft), permission);
    const isIt = and(eq(memories.workspace, ctx.actor.workspace), eq(memories.id, id));
    const [before] = await tx.select().from(memories).where(isIt);
    if (!before) throw new Problem("not_found", "There is no such memory.");
    const after = { ...before, ...changes };
    const [{ shared, retired }, by, memory] = [after, ctx.actor.participant, citationOf(before)];
    if (shared !== before.shared) draft.append("countersign.share_memory", by, { memory, shared });
    else if (retired !== before.retired) draft.append("countersign.retire_memory", by, { memory, retired });
    else return;

    const counted = ({ shared, retired, agent }: Memory, change: number) =>
      sql`(${shared ? EVERY_AGENT : agent}, ${retired ? 0 : change}::int)`;
    const moved = sql`(
      select workspace, scope, terms, side.*
      from ${memories}, (values ${counted(before, -1)}, ${counted(after, 1)}) as side(agent, change) where ${isIt}) as moved`;
    await Promise.all([tx.update(memories).set(changes).where(isIt), tx.execute(countTerms(moved))]);
  });
}
