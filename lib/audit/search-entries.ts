import { and, asc, desc, eq, gte, lt, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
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

  const { seqs, stoppedAt } = await findSeqs(db, workspace, search);
  const where = sql`${entries.seq} = any(${sql.param(seqs)})`;
  const found = await readEntries(db, workspace, { where, newestFirst, limit });
  const cutShort = found.length > 0 && found.length < seqs.length;
  return { found, rest: after(cutShort ? found.at(-1)?.seq : stoppedAt) };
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

/** `stoppedAt` is the last entry looked at, unless there are no more. */
async function findSeqs(
  db: Queryable,
  workspace: string,
  { filter, range, limit, newestFirst }: Search,
): Promise<{ seqs: number[]; stoppedAt: number | undefined }> {
  const direction = newestFirst ? desc : asc;
  const candidates = () =>
    db
      .select({ seq: facets.seq })
      .from(facets)
      .where(matching(workspace, filter, range))
      .orderBy(direction(facets.seq));
  if (!filter.q) {
    const seqs = (await candidates().limit(limit)).map((row) => row.seq);
    return { seqs, stoppedAt: seqs[limit - 1] };
  }

  const [edge] = await candidates()
    .offset(TEXT_SCAN - 1)
    .limit(1);
  const scan = { ...range, ...(edge && (newestFirst ? { from: edge.seq } : { to: edge.seq + 1 })) };
  const rows = await db
    .select({ seq: facets.seq })
    .from(facets)
    .innerJoin(entries, and(eq(entries.workspace, facets.workspace), eq(entries.seq, facets.seq)))
    .where(
      and(
        matching(workspace, filter, scan),
        // Postgres does not carry a range across a join.
        and(gte(entries.seq, scan.from), lt(entries.seq, scan.to)),
        holdsWords(entries.envelope, filter.q),
      ),
    )
    .orderBy(direction(facets.seq))
    .limit(limit);
  const seqs = rows.map((row) => row.seq);
  return { seqs, stoppedAt: seqs[limit - 1] ?? edge?.seq };
}
