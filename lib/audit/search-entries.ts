import { and, eq, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { entries, facets } from "@/lib/db/schema";
import { holdsWords } from "@/lib/db/words";
import { readEntries, type StoredEntry } from "@/lib/ledger/read";
import { cluesIn, type EntryFilter, facetCondition } from "./entry-filter";
import { type Range, within } from "./summaries/blocks";
import { findSeqs, type SeqSearch } from "./summaries/find-seqs";
import { narrow } from "./summaries/narrow";

/** A page ends here, full or not, so that a long search shows what it has found so far. */
const BATCHES_PER_PAGE = 3;

interface Search {
  filter: EntryFilter;
  range: Range;
  limit: number;
  newestFirst?: boolean;
}

/** One page, which a search for text may leave empty. Any matches that remain lie below `next`. */
export async function newestMatches(
  db: Queryable,
  workspace: string,
  search: Omit<Search, "newestFirst">,
): Promise<{ found: StoredEntry[]; next: number | null }> {
  const batches = findSeqs(db, workspace, seqSearch(workspace, { ...search, newestFirst: true }));
  const seqs: number[] = [];
  let [rest, turns] = [search.range, 0];
  for await (const batch of batches) {
    rest = batch.rest;
    if (seqs.push(...batch.seqs) >= search.limit || ++turns === BATCHES_PER_PAGE) break;
  }
  const { found, unread } = await readPage(db, workspace, seqs.slice(0, search.limit), true);
  const following = unread[0] ?? seqs[search.limit];
  const next = following === undefined ? rest.to : following + 1;
  return { found, next: next > rest.from ? next : null };
}

/** Every match in a range, oldest first unless it says otherwise. */
export async function* streamMatches(
  db: Queryable,
  workspace: string,
  search: Search,
): AsyncGenerator<StoredEntry[]> {
  for await (let { seqs } of findSeqs(db, workspace, seqSearch(workspace, search))) {
    while (seqs.length > 0) {
      const { found, unread } = await readPage(db, workspace, seqs, search.newestFirst);
      if (found.length > 0) yield found;
      seqs = unread;
    }
  }
}

/** How many entries match all of a filter but its text. */
export async function countByFacets(
  db: Queryable,
  workspace: string,
  filter: EntryFilter,
  range: Range,
): Promise<number> {
  const condition = facetCondition(filter);
  if (!condition) return range.to - range.from;
  const { end, mayMatch } = await narrow(db, workspace, { postings: cluesIn(filter).postings }, range);
  const latest = within(facets.seq, { ...range, from: end });
  let count = await db.$count(facets, and(eq(facets.workspace, workspace), latest, condition));
  for (let seq = range.from; seq < end; seq++) if (mayMatch(seq)) count++;
  return count;
}

function seqSearch(workspace: string, { filter, ...search }: Search): SeqSearch {
  const [condition, words] = [facetCondition(filter), holdsWords(entries.envelope, filter.q)];
  const here = eq(entries.workspace, workspace);
  const common = { ...search, clues: cluesIn(filter) };
  if (!condition) return { ...common, seq: entries.seq, where: and(here, words) };
  // Not a join, which turns quadratic while Postgres's statistics are behind.
  const inEntry =
    words && sql`(select ${words} from ${entries} where ${here} and ${entries.seq} = ${facets.seq})`;
  return { ...common, seq: facets.seq, where: and(eq(facets.workspace, workspace), condition, inEntry) };
}

/** A page of large entries ends at a size, and leaves some of `seqs` unread. */
async function readPage(
  db: Queryable,
  workspace: string,
  seqs: number[],
  newestFirst?: boolean,
): Promise<{ found: StoredEntry[]; unread: number[] }> {
  if (seqs.length === 0) return { found: [], unread: [] };
  const where = sql`${entries.seq} = any(${sql.param(seqs)})`;
  const among = { from: Math.min(...seqs), to: Math.max(...seqs) + 1 };
  const found = await readEntries(db, workspace, { ...among, where, newestFirst });
  const last = found.at(-1);
  return { found, unread: last ? seqs.slice(seqs.indexOf(last.seq) + 1) : [] };
}
