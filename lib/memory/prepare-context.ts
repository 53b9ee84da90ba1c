import { z } from "zod";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import { inScope, orElse, query } from "./input";
import { renderPacket } from "./packet";
import { rankMemories } from "./rank";
import type { Memory } from "./record";
import { type Reach, reachOf } from "./shelf";

const MAX_ITEMS = 8;
/** A memory that scores less than this share of the best has only a stray word in common with the prompt. */
const MIN_SHARE = 0.3;

export const contextInput = inScope.extend({
  query: query.describe("The task at hand."),
  max_bytes: orElse(z.int().min(512).max(32_768), 8000),
});

/** What is worth telling a model before it takes up this prompt. */
export async function recall(db: Queryable, reach: Reach, prompt: string): Promise<Memory[]> {
  const hits = await rankMemories(db, { ...reach, query: prompt, limit: MAX_ITEMS });
  const floor = (hits[0]?.score ?? 0) * MIN_SHARE;
  return hits.filter(({ score }) => score >= floor).map(({ memory }) => memory);
}

export async function prepareContext({ db, actor }: Context, input: unknown): Promise<object> {
  const { scope_id, query, max_bytes } = parseInput(contextInput, input);
  const content = renderPacket(await recall(db, reachOf(actor, scope_id), query), max_bytes);
  return {
    schema: "powercontext.prepared-context.v1",
    status: content ? "ready" : "empty",
    content,
    content_bytes: Buffer.byteLength(content ?? ""),
  };
}
