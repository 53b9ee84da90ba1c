import { eq } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Entry } from "@/lib/chap/link";
import type { Context } from "@/lib/context";
import { entries } from "@/lib/db/schema";
import { parseInput, wholeNumber } from "@/lib/input";
import { readEntries, readHead, streamEntries } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import { checkId } from "@/lib/reviews/visibility";
import { streamMatches } from "./search-entries";

/** Refused attempts could make a call's story endless. */
const MAX_STORY = 200;
const SET_POLICY = "countersign.set_policy";

export interface CallStory {
  entries: Entry[];
  /** The call has more entries than these. Its receipt holds them all. */
  cut: boolean;
}

export async function getStory({ db, actor }: Context, input: { id: string }): Promise<CallStory> {
  requirePermission(actor.role, "readAll");
  const id = checkId(parseInput(z.object({ id: z.string() }), input).id, "review");
  const story: Entry[] = [];
  for await (const page of streamEntries(db, actor.workspace, { where: eq(entries.taskId, id) })) {
    if (story.push(...page) > MAX_STORY) break;
  }
  if (story.length === 0) throw new Problem("not_found", "There is no such review.");
  return { entries: story.slice(0, MAX_STORY), cut: story.length > MAX_STORY };
}

export interface EntryDetail {
  entry: Entry;
  /** The link that the chain records for it: the next entry's `prev_hash`, or the head. */
  recordedLink: string;
  taskId: string | null;
  /** Of the call that it is about, or else just itself. */
  story: CallStory;
  /** For a change of the rules, the entry that set those which it replaced. */
  earlierRules?: Entry;
}

export async function getEntry(ctx: Context, input: { seq: number }): Promise<EntryDetail> {
  const { db, actor } = ctx;
  requirePermission(actor.role, "readAll");
  const { seq } = parseInput(z.object({ seq: wholeNumber }), input);
  // The head is read first: if the chain grows meanwhile, the next entry is there to be found.
  const head = await readHead(db, actor.workspace);
  const [entry, next] = await readEntries(db, actor.workspace, { from: seq, limit: 2 });
  if (entry?.seq !== seq) throw new Problem("not_found", `The chain has no entry ${seq}.`);

  const { taskId } = entry;
  const detail = { entry, recordedLink: next?.prevHash ?? head.hash, taskId };
  if (taskId) return { ...detail, story: await getStory(ctx, { id: taskId }) };
  const earlierRules = entry.envelope.includes(SET_POLICY) ? await rulesBefore(ctx, seq) : undefined;
  return { ...detail, story: { entries: [entry], cut: false }, earlierRules };
}

async function rulesBefore({ db, actor }: Context, seq: number): Promise<Entry | undefined> {
  const search = { filter: { method: SET_POLICY }, range: { from: 0, to: seq }, limit: 1, newestFirst: true };
  for await (const [entry] of streamMatches(db, actor.workspace, search)) return entry;
}
