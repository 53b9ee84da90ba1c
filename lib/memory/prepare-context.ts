import { z } from "zod";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import { inScope, orElse, query } from "./input";
import { type Packet, pack } from "./packet";
import { rankMemories } from "./rank";
import type { Memory } from "./record";
import { type Reach, reachOf } from "./shelf";

export const DEFAULT_BYTES = 8000;
const MAX_ITEMS = 8;

export const contextInput = inScope.extend({
  query: query.describe("The task at hand."),
  max_bytes: orElse(z.int().min(512).max(32_768), DEFAULT_BYTES),
});

/** What is worth telling a model before it takes up this prompt. */
export async function recall(db: Queryable, reach: Reach, prompt: string, maxBytes: number): Promise<Packet> {
  const hits = await rankMemories(db, { ...reach, query: prompt, limit: MAX_ITEMS });
  // Precedents first, since the budget may run out.
  const rank = ({ origin }: Memory): number => (origin === "precedent" ? 0 : 1);
  return pack(
    hits.map(({ memory }) => memory).sort((a, b) => rank(a) - rank(b)),
    maxBytes,
  );
}

export async function prepareContext({ db, actor }: Context, input: unknown): Promise<object> {
  const { scope_id, query, max_bytes } = parseInput(contextInput, input);
  const { content } = await recall(db, reachOf(actor, scope_id), query, max_bytes);
  return {
    schema: "powercontext.prepared-context.v1",
    status: content ? "ready" : "empty",
    content,
    content_bytes: Buffer.byteLength(content ?? ""),
  };
}
