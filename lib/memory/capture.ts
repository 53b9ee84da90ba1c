import { and, eq, lt, sql } from "drizzle-orm";
import type { Context, Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { captureStreams, captures } from "@/lib/db/schema";
import { characterLabel, characters, jsonObject, label, parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { redact } from "@/lib/text/redact";
import { inScope } from "./input";
import { onShelf, ownShelf, type Shelf } from "./shelf";

const captureInput = inScope.extend({
  source_id: characterLabel(256),
  content: characters(200_000),
  metadata: jsonObject.nullish(),
});

const runLabel = label(256).optional().catch(undefined);

/** Locks the shelf's stream until the transaction ends, so that positions have no gaps. */
export async function lockStream(tx: Queryable, shelf: Shelf): Promise<{ position: number; cursor: number }> {
  const [stream] = await tx
    .insert(captureStreams)
    .values({ ...shelf, position: 0, cursor: 0 })
    .onConflictDoUpdate({
      target: [captureStreams.workspace, captureStreams.agent, captureStreams.scope],
      set: shelf,
    })
    .returning();
  return stream as NonNullable<typeof stream>;
}

/** Keeps one event of a run. A repeat gives the first one's position. Of the metadata, only the run's ids are kept. */
export async function captureSource({ db, actor }: Context, input: unknown): Promise<object> {
  const { scope_id, source_id: sourceId, metadata, ...sent } = parseInput(captureInput, input);
  const shelf = ownShelf(actor, scope_id);
  const content = redact(sent.content);

  const position = await db.transaction(async (tx) => {
    const position = (await lockStream(tx, shelf)).position + 1;
    const [known] = await tx
      .select()
      .from(captures)
      .where(and(onShelf(captures, shelf), eq(captures.sourceId, sourceId)));
    if (known?.content === content) return known.position;
    if (known) throw new Problem("idempotency_conflict", "This source_id was used for other content.");

    const [runId, conversationId] = [metadata?.run_id, metadata?.conversation_id].map((id) =>
      runLabel.parse(id),
    );
    const at = new Date().toISOString();
    await Promise.all([
      tx.insert(captures).values({ ...shelf, position, sourceId, content, runId, conversationId, at }),
      tx.update(captureStreams).set({ position }).where(onShelf(captureStreams, shelf)),
    ]);
    return position;
  });
  return { status: "accepted", source: { name: "content", source_id: sourceId }, position };
}

export async function forgetOldCaptures({ db }: Services, days: number): Promise<void> {
  const old = lt(captures.at, new Date(Date.now() - days * 24 * 3600_000).toISOString());
  // A few at a time, so that nothing waits behind a long delete.
  const some = sql`ctid = any(array(select ctid from ${captures} where ${old} limit 2000))`;
  while ((await db.delete(captures).where(some)).count > 0);
}
