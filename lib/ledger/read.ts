import { and, asc, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import type { Entry, Head } from "@/lib/chap/link";
import type { Queryable } from "@/lib/db/client";
import { bytesBefore, firstRows, PAGE_BYTES } from "@/lib/db/page";
import { entries, workspaces } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";

export const MAX_PAGE_ENTRIES = 2000;

/** The head as the workspace records it, and where its stored entries end. Tampering can part the two. */
export async function readHead(db: Queryable, workspace: string): Promise<Head & { end: number }> {
  const lastSeq = sql`(select max(${entries.seq}) from ${entries} where ${eq(entries.workspace, workspace)})`;
  const [head] = await db
    .select({
      length: workspaces.chainLength,
      hash: workspaces.chainHead,
      end: sql`coalesce(${lastSeq} + 1, 0)`.mapWith(Number),
    })
    .from(workspaces)
    .where(eq(workspaces.id, workspace));
  if (!head) throw new Problem("not_found", "There is no such workspace.");
  return head;
}

export interface EntryQuery {
  from?: number;
  /** Exclusive. */
  to?: number;
  where?: SQL;
  newestFirst?: boolean;
  limit?: number;
}

export type StoredEntry = Entry & { taskId: string | null };

type StoredRow = Record<"seq" | "arrived" | "envelope" | "prev_hash" | "recorded_by", string> & {
  task_id: string | null;
};

/** One page of entries. It may be short of `limit` where they are large; only an empty page is the end. */
export async function readEntries(
  db: Queryable,
  workspace: string,
  { from, to, where, newestFirst = false, limit = MAX_PAGE_ENTRIES }: EntryQuery,
): Promise<StoredEntry[]> {
  const direction = newestFirst ? desc : asc;
  const inRange = and(
    eq(entries.workspace, workspace),
    from === undefined ? undefined : gte(entries.seq, from),
    to === undefined ? undefined : lt(entries.seq, to),
  );
  const page = db
    .select({
      seq: entries.seq,
      arrived: entries.arrived,
      envelope: entries.envelope,
      prevHash: entries.prevHash,
      recordedBy: entries.recordedBy,
      taskId: entries.taskId,
      bytesBefore: bytesBefore(entries.envelope, direction(entries.seq)),
    })
    .from(entries)
    .where(where || newestFirst ? and(inRange, where) : firstRows(entries.seq, inRange, limit))
    .orderBy(direction(entries.seq))
    .limit(limit)
    .as("page");
  // Drizzle's own mapping of rows is a large share of the time that verifying a chain takes.
  const rows = await db.execute<StoredRow>(
    db.select().from(page).where(lt(page.bytesBefore, PAGE_BYTES)).orderBy(direction(page.seq)),
  );
  return rows.map((row) => ({
    seq: Number(row.seq),
    arrived: row.arrived,
    envelope: row.envelope,
    prevHash: row.prev_hash,
    recordedBy: row.recorded_by,
    taskId: row.task_id,
  }));
}

/** Every entry in a range, oldest first. Each page is its own query, so no connection is held meanwhile. */
export async function* streamEntries(
  db: Queryable,
  workspace: string,
  query: Pick<EntryQuery, "from" | "to" | "where">,
): AsyncGenerator<StoredEntry[]> {
  for (let from = query.from; ; ) {
    const page = await readEntries(db, workspace, { ...query, from });
    const last = page.at(-1);
    if (!last) return;
    yield page;
    from = last.seq + 1;
  }
}
