import type { Queryable } from "@/lib/db/client";
import { summaries } from "@/lib/db/schema";
import { BLOCK, type Range, rangeOfBlock, readSummarised, type Summary, summariesOf } from "./blocks";
import { summarise } from "./summarise";

/** Makes every summary that a read would use again. Returns the first block whose stored ones differ. */
export async function firstFalseSummary(db: Queryable, workspace: string): Promise<Range | undefined> {
  const end = await readSummarised(db, workspace);
  for (let block = 0; block < end / BLOCK; block++) {
    const range = rangeOfBlock(block);
    const stored = await db.select().from(summaries).where(summariesOf(workspace, range));
    if (!areSame(stored, await summarise(db, workspace, block))) return range;
  }
  return undefined;
}

function areSame(stored: Summary[], made: Summary[]): boolean {
  const nameOf = ({ kind, key }: Summary): string => `${kind}\0${key}`;
  const wanted = new Map(made.map((summary) => [nameOf(summary), summary.data]));
  const isWanted = (summary: Summary): boolean => {
    const data = wanted.get(nameOf(summary));
    return wanted.delete(nameOf(summary)) && Buffer.compare(data as Uint8Array, summary.data) === 0;
  };
  return stored.every(isWanted) && wanted.size === 0;
}
