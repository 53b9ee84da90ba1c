import { and, gt, lte } from "drizzle-orm";
import type { Context } from "@/lib/context";
import { type NewMemory, shelve } from "@/lib/db/memories";
import { captureStreams, captures } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { lockStream } from "./capture";
import { inScope } from "./input";
import { saidByAgent } from "./remember";
import { readEvent } from "./run-event";
import { onShelf, ownShelf } from "./shelf";

/** A decision may have to wait for the terms that a flush counts, so one ends at either of these. */
const ENOUGH = { captures: 200, failures: 10 };
/** Read this many at a time, since each may be large. */
const PAGE = 20;

/** Moves the cursor over the next captures, and makes a memory of each tool that failed in them. */
export async function flushMemory({ db, actor }: Context, input: unknown): Promise<object> {
  const shelf = ownShelf(actor, parseInput(inScope, input).scope_id);
  return db.transaction(async (tx) => {
    const { position, cursor: previous } = await lockStream(tx, shelf);
    const found: NewMemory[] = [];
    let [cursor, processed] = [previous, 0];

    while (cursor < position && cursor < previous + ENOUGH.captures && found.length < ENOUGH.failures) {
      const page = await tx
        .select({ content: captures.content })
        .from(captures)
        .where(
          and(onShelf(captures, shelf), gt(captures.position, cursor), lte(captures.position, cursor + PAGE)),
        );
      cursor = Math.min(cursor + PAGE, position);
      processed += page.length;
      for (const { kind, text } of page.map(({ content }) => readEvent(content))) {
        if (kind === "failure") found.push(saidByAgent(shelf, { origin: "run", kind: "tool-failure", text }));
      }
    }
    if (found.length > 0) await shelve(tx, found);
    await tx.update(captureStreams).set({ cursor }).where(onShelf(captureStreams, shelf));
    return {
      status: cursor > previous ? "processed" : "idle",
      previous_cursor: previous,
      current_cursor: cursor,
      high_watermark: position,
      processed_source_count: processed,
    };
  });
}
