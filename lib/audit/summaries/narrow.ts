import { and, eq, gte, lte, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { summaries } from "@/lib/db/schema";
import { BLOCK, type Range, readSummarised, summariesOf } from "./blocks";
import { type Postings, placesIn } from "./postings";
import { hashesOf, SECTION, SIGNATURE } from "./signature";

/** What every match has. */
export interface Clues {
  postings: Postings[];
  words?: string;
}

export interface Narrowed {
  /** Where the summaries end. Any entry from there on may match. */
  end: number;
  /** Before `end`, this is exact for postings. For words it errs towards yes. */
  mayMatch(seq: number): boolean;
}

/** Asks the summaries which entries in a range are worth reading. */
export async function narrow(
  db: Queryable,
  workspace: string,
  { postings, words = "" }: Clues,
  range: Range,
): Promise<Narrowed> {
  const hashes = hashesOf(words);
  const needed = postings.length + Math.min(hashes.length, 1);
  const end = needed === 0 ? 0 : Math.min(await readSummarised(db, workspace), range.to);
  if (end <= range.from) return { end: range.from, mayMatch: () => true };

  const { block, kind, key, data } = summaries;
  const here = summariesOf(workspace, { ...range, to: end });
  /** How many of the clues each entry has shown, one after another. */
  const shown = new Uint8Array(end);
  const show = (seq: number, clue: number): void => {
    if (shown[seq] === clue) shown[seq] = clue + 1;
  };

  for (const [clue, { least, most, ...wanted }] of postings.entries()) {
    const values =
      least === most ? [eq(key, least ?? "")] : [least && gte(key, least), most && lte(key, most)];
    const rows = await db
      .select({ block, data })
      .from(summaries)
      .where(and(here, eq(kind, wanted.kind), ...values.map((condition) => condition || undefined)));
    for (const row of rows) for (const place of placesIn(row.data)) show(row.block * BLOCK + place, clue);
  }
  if (hashes.length > 0) {
    const bits = hashes.map((hash) => sql`get_bit(${data}, ${hash} % bit_length(${data})) = 1`);
    const rows = await db
      .select({ block, sections: sql<string[]>`array_agg(${key})` })
      .from(summaries)
      .where(and(here, eq(kind, SIGNATURE), ...bits))
      .groupBy(block);
    for (const row of rows) {
      for (const section of row.sections) {
        const first = row.block * BLOCK + Number(section) * SECTION;
        for (let seq = first; seq < first + SECTION; seq++) show(seq, postings.length);
      }
    }
  }
  return { end, mayMatch: (seq) => seq >= end || shown[seq] === needed };
}
