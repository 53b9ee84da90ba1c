import { and, asc, desc, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { PAGE_BYTES } from "@/lib/db/page";
import { entries, facets } from "@/lib/db/schema";
import { holdsWords } from "@/lib/db/words";
import { readEntries, type StoredEntry } from "@/lib/ledger/read";
import { type EntryFilter, isFiltered, matching, type Range } from "./entry-filter";

/** Text has no index. A search reads this many entries at a time, so that agents never wait behind it. */
const TEXT_SCAN = 5000;

interface Search {
  filter: EntryFilter;
  range: Range;
  limit: number;
  newestFirst?: boolean;
}

/** One page of matching entries, and the range still to search. A search for text may give empty pages. */
export async function searchEntries(
  db: Queryable,
  workspace: string,
  search: Search,
): Promise<{ found: StoredEntry[]; rest: Range | undefined }> {
  const { filter, range, limit, newestFirst } = search;
  const after = (seq: number | undefined): Range | undefined => {
    if (seq === undefined) return undefined;
    const rest = newestFirst ? { ...range, to: seq } : { ...range, from: seq + 1 };
    return rest.from < rest.to ? rest : undefined;
  };
  if (!isFiltered(filter)) {
    const found = await readEntries(db, workspace, { to: range.to, from: range.from, newestFirst, limit });
    return { found, rest: after(found.at(-1)?.seq) };
  }

  // Two queries, since a join of the two tables turns quadratic while Postgres's statistics are behind.
  const most = filter.q ? TEXT_SCAN : limit;
  const candidates = await db
    .select({ seq: facets.seq })
    .from(facets)
    .where(matching(workspace, filter, range))
    .orderBy((newestFirst ? desc : asc)(facets.seq))
    .limit(most);
  const seqs = candidates.map(({ seq }) => seq);
  if (seqs.length === 0) return { found: [], rest: undefined };

  const where = and(sql`${entries.seq} = any(${sql.param(seqs)})`, holdsWords(entries.envelope, filter.q));
  const among = { from: Math.min(...seqs), to: Math.max(...seqs) + 1 };
  const found = await readEntries(db, workspace, { ...among, where, newestFirst, limit });
  const cutShort = found.length < seqs.length && (found.length === limit || isFull(found));
  return { found, rest: after(cutShort ? found.at(-1)?.seq : seqs[most - 1]) };
}

/** A page of large entries ends at a size, before its limit. */
function isFull(page: StoredEntry[]): boolean {
  return page.reduce((bytes, { envelope }) => bytes + Buffer.byteLength(envelope), 0) >= PAGE_BYTES;
}

/** Every match in a range, oldest first. */
export async function* streamMatches(
  db: Queryable,
  workspace: string,
  search: Omit<Search, "newestFirst">,
): AsyncGenerator<StoredEntry[]> {
  for (let range: Range | undefined = search.range; range; ) {
    const { found, rest } = await searchEntries(db, workspace, { ...search, range });
    if (found.length > 0) yield found;
    range = rest;
  }
}
