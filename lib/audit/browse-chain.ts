import { inArray } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
import { parseInput, wholeNumber } from "@/lib/input";
import { type EntryFilterInput, entryFilter, rangeOf } from "./entry-filter";
import { countByFacets, newestMatches } from "./search-entries";
import { type Sentence, sentenceFor } from "./sentence";

const PAGE = 100;

const pageQuery = entryFilter.extend({ cursor: wholeNumber.optional() });

export interface EntryLine extends Sentence {
  seq: number;
  arrived: string;
}

/** A page of the matching entries as sentences, newest first. Only a `next` of null is the end. */
export async function listEntries(
  { db, actor }: Context,
  input: EntryFilterInput & { cursor?: number },
): Promise<{ items: EntryLine[]; next: number | null }> {
  requirePermission(actor.role, "readAll");
  const { cursor, ...filter } = parseInput(pageQuery, input);
  const range = await rangeOf(db, actor.workspace, { ...filter, before: cursor ?? filter.before });
  const { found, next } = await newestMatches(db, actor.workspace, { filter, range, limit: PAGE });

  const taskIds = found.flatMap((entry) => entry.taskId ?? []);
  const calls = await db
    .select({ id: reviews.id, tool: reviews.tool })
    .from(reviews)
    .where(inArray(reviews.id, taskIds));
  const tools = new Map<string | null, string>(calls.map(({ id, tool }) => [id, tool]));

  const items = found.map(({ seq, arrived, envelope, taskId }) => ({
    seq,
    arrived,
    ...sentenceFor(envelope, tools.get(taskId)),
  }));
  return { items, next };
}

/** How many entries match. Null for a search of text, whose matches are known only once all are read. */
export async function countMatches({ db, actor }: Context, input: EntryFilterInput): Promise<number | null> {
  requirePermission(actor.role, "readAll");
  const filter = parseInput(entryFilter, input);
  if (filter.q) return null;
  return countByFacets(db, actor.workspace, filter, await rangeOf(db, actor.workspace, filter));
}
