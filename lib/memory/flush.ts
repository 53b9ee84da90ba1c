import { and, gt, lte } from "drizzle-orm";
import type { Context } from "@/lib/context";
import { captureStreams, captures } from "@/lib/db/schema";
import { type NewMemory, shelve } from "@/lib/db/shelve";
import { parseInput } from "@/lib/input";
import { lockStream } from "./capture";
import { inScope } from "./input";
import { saidByAgent } from "./remember";
import { readEvent } from "./run-event";
import { onShelf, ownShelf } from "./shelf";

const MAX_CAPTURES = 200;
/** Read this many at a time, since each may be large. */
const PAGE = 20;

/** Moves the cursor over the next captures, and makes a memory of each tool that failed in them. */
export async function flushMemory({ db, actor }: Context, input: unknown): Promise<object> {
  const shelf = ownShelf(actor, parseInput(inScope, input).scope_id);
  return db.transaction(async (tx) => {
    const { position, cursor: previous } = await lockStream(tx, shelf);
    const cursor = Math.min(position, previous + MAX_CAPTURES);
    const found: NewMemory[] = [];
    let processed = 0;

    for (let done = previous; done < cursor; done += PAGE) {
      const page = await tx
        .select({ content: captures.content })
        .from(captures)
        .where(
          and(onShelf(captures, shelf), gt(captures.position, done), lte(captures.position, done + PAGE)),
        );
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
