import { eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Entry } from "@/lib/chap/link";
import type { Context } from "@/lib/context";
import { entries, reviews } from "@/lib/db/schema";
import { parseInput, wholeNumber } from "@/lib/input";
import { readEntries, readHead, streamEntries } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import { type Sentence, sentenceFor } from "./sentence";

const PAGE = 100;

export interface EntryLine extends Sentence {
  seq: number;
  arrived: string;
}

/** A page of the chain as sentences, newest first. */
export async function listEntries(
  { db, actor }: Context,
  input: { cursor?: number },
): Promise<{ items: EntryLine[]; next: number | null }> {
  requirePermission(actor.role, "readAll");
  const { cursor } = parseInput(z.object({ cursor: wholeNumber.optional() }), input);
  const page = await readEntries(db, actor.workspace, { to: cursor, newestFirst: true, limit: PAGE });
  const taskIds = page.flatMap((entry) => entry.taskId ?? []);
  const calls = await db
    .select({ id: reviews.id, tool: reviews.tool })
    .from(reviews)
    .where(inArray(reviews.id, taskIds));
  const tools = new Map<string | null, string>(calls.map(({ id, tool }) => [id, tool]));

  const items = page.map(({ seq, arrived, envelope, taskId }) => ({
    seq,
    arrived,
    ...sentenceFor(envelope, tools.get(taskId)),
  }));
  return { items, next: page.at(-1)?.seq || null };
}

export interface EntryDetail {
  entry: Entry;
  /** The link that the chain records for it: the next entry's `prev_hash`, or the head. */
  recordedLink: string;
  taskId: string | null;
  /** All the entries of the call that it is about, or else just itself. */
  story: Entry[];
}

export async function getEntry({ db, actor }: Context, input: { seq: number }): Promise<EntryDetail> {
  requirePermission(actor.role, "readAll");
  const { seq } = parseInput(z.object({ seq: wholeNumber }), input);
  // The head is read first: if the chain grows meanwhile, the next entry is there to be found.
  const head = await readHead(db, actor.workspace);
  const [entry, next] = await readEntries(db, actor.workspace, { from: seq, limit: 2 });
  if (entry?.seq !== seq) throw new Problem("not_found", `The chain has no entry ${seq}.`);

  const { taskId } = entry;
  const story: Entry[] = taskId ? [] : [entry];
  if (taskId) {
    for await (const page of streamEntries(db, actor.workspace, { where: eq(entries.taskId, taskId) })) {
      if (story.push(...page) >= PAGE) break;
    }
  }
  return { entry, recordedLink: next?.prevHash ?? head.hash, taskId, story };
}
