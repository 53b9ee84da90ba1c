import { z } from "zod";
import type { Context } from "@/lib/context";
import { characters, parseInput } from "@/lib/input";
import { inScope, orElse, query } from "./input";
import { rankMemories } from "./rank";
import { recordOf } from "./record";
import { reachOf } from "./shelf";

export const searchInput = inScope.extend({
  query: query.describe("What to look for, in any words."),
  limit: orElse(z.int().min(1).max(50), 10),
  mode: characters(64).nullish().describe("Any mode gets text search."),
});

export async function searchMemory({ db, actor }: Context, input: unknown): Promise<object> {
  const { scope_id, query, limit } = parseInput(searchInput, input);
  const hits = await rankMemories(db, { ...reachOf(actor, scope_id), query, limit });
  return {
    mode: "text",
    hits: hits.map(({ memory, score }) => ({ memory: recordOf(memory), score, matched_by: ["text"] })),
  };
}
