import { and, asc, desc, type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { Queryable } from "@/lib/db/client";
import { BLOCK, type Range } from "./blocks";
import { type Clues, narrow } from "./narrow";

/** One query reads no more than this, so that agents never wait long behind it. */
const MAX_READ = { entries: 30_000, stretches: 2000 };

/** What is common is found among this many entries, without the summaries of all the rest. */
const NEAR = 4 * BLOCK;

export interface SeqSearch {
  /** Where each row of a table stands in the chain. */
  seq: PgColumn;
  /** The rows that match. It alone decides, so the clues can only save reading. */
  where: SQL | undefined;
  clues: Clues;
  range: Range;
  /** For each batch. */
  limit: number;
  newestFirst?: boolean;
}

/** The seqs of the matching rows in batches, which may be empty, each with the range that is still to search. */
export async function* findSeqs(
  db: Queryable,
  workspace: string,
  search: SeqSearch,
): AsyncGenerator<{ seqs: number[]; rest: Range }> {
  const { clues, range, limit, newestFirst = false } = search;
  const beyond = (part: Range, seq: number): Range =>
    newestFirst ? { ...part, to: seq } : { ...part, from: seq + 1 };
  const edge = newestFirst
    ? Math.max(range.from, range.to - NEAR)
    : Math.min(range.to, range.from + NEAR) - 1;
  const near = newestFirst ? { ...range, from: edge } : { ...range, to: edge + 1 };

  for (let part of [near, beyond(range, edge)]) {
    const { mayMatch } = await narrow(db, workspace, clues, part);
    while (part.from < part.to) {
      const { stretches, reached } = nextStretches(mayMatch, part, newestFirst);
      const seqs = stretches.length > 0 ? await readSeqs(db, search, stretches) : [];
      const last = seqs[limit - 1] ?? reached;
      part = beyond(part, last);
      yield { seqs, rest: beyond(range, last) };
    }
  }
}

/** As much as one query reads, from one end of a range. `reached` is the last seq that was looked at. */
function nextStretches(
  mayMatch: (seq: number) => boolean,
  { from, to }: Range,
  newestFirst: boolean,
): { stretches: Range[]; reached: number } {
  const [step, last] = newestFirst ? [-1, from] : [1, to - 1];
  const stretches: Range[] = [];
  for (let [seq, read] = [newestFirst ? to - 1 : from, 0]; ; seq += step) {
    if (mayMatch(seq)) {
      const open = stretches.at(-1);
      if (open?.to === seq) open.to++;
      else if (open?.from === seq + 1) open.from--;
      else stretches.push({ from: seq, to: seq + 1 });
      read++;
    }
    if (seq === last || read === MAX_READ.entries || stretches.length === MAX_READ.stretches) {
      return { stretches, reached: seq };
    }
  }
}

async function readSeqs(
  db: Queryable,
  { seq, where, limit, newestFirst }: SeqSearch,
  stretches: Range[],
): Promise<number[]> {
  const direction = newestFirst ? desc : asc;
  // As subqueries, or Postgres takes each stretch for a long one and spends more on compiling than on reading.
  const [froms, tos] = (["from", "to"] as const).map(
    (end) => sql`(select ${sql.param(stretches.map((stretch) => stretch[end]))}::bigint[])`,
  );
  const rows = await db.execute<{ seq: string }>(sql`
    select found.seq
    from unnest(${froms}, ${tos}) with ordinality as stretch (first, beyond, turn),
      lateral (
        select ${seq} as seq from ${seq.table}
        where ${and(where, sql`${seq} >= stretch.first and ${seq} < stretch.beyond`)}
        order by ${direction(seq)} limit ${limit}
      ) as found
    order by stretch.turn, ${direction(sql`found.seq`)} limit ${limit}`);
  return rows.map((row) => Number(row.seq));
}
