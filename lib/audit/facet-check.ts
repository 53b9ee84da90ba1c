import { and, between, eq, getTableColumns, max, min } from "drizzle-orm";
import type { Envelope } from "@/lib/chap/envelope";
import type { Task } from "@/lib/chap/task";
import type { Queryable } from "@/lib/db/client";
import { facets } from "@/lib/db/schema";
import { type Json, jsonEquals } from "@/lib/json/value";
import { type FacetRow, facetsOf } from "@/lib/ledger/facets";
import { readReviews } from "./read-reviews";

const COLUMNS = Object.keys(getTableColumns(facets)) as (keyof FacetRow)[];

/** Compares what the explorer and the insights find entries by with what a replay makes of those entries. */
export class FacetCheck {
  #expected: FacetRow[] = [];
  /** Entries about calls that have closed, which the replay has forgotten. */
  #late: { seq: number; envelope: Envelope; taskId: string }[] = [];

  constructor(
    private readonly db: Queryable,
    private readonly workspace: string,
  ) {}

  expect(seq: number, envelope: Envelope, task: Task | undefined): void {
    const { params } = envelope;
    if (!task && "task_id" in params) this.#late.push({ seq, envelope, taskId: params.task_id });
    else this.#expected.push(facetsOf(seq, envelope, task));
  }

  /** The first entry, of those expected since the last call, whose row is not what it should be. */
  async firstDifference(): Promise<{ seq: number; column: string } | undefined> {
    const expected = [...this.#expected.splice(0), ...(await this.#lateRows())].sort((a, b) => a.seq - b.seq);
    const [first, last] = [expected[0], expected.at(-1)];
    if (!first || !last) return undefined;
    const rows = await this.db
      .select()
      .from(facets)
      .where(and(eq(facets.workspace, this.workspace), between(facets.seq, first.seq, last.seq)));
    const stored = new Map(rows.map((row) => [row.seq, row]));

    for (const wanted of expected) {
      const row = stored.get(wanted.seq);
      const column = row
        ? COLUMNS.find((name) => !jsonEquals(row[name], (wanted[name] ?? null) as Json))
        : "row";
      if (column) return { seq: wanted.seq, column };
    }
    return undefined;
  }

  /** The lowest and highest seq that have a row. */
  readEnds(tx: Queryable): Promise<{ first: number | null; last: number | null }[]> {
    return tx
      .select({ first: min(facets.seq), last: max(facets.seq) })
      .from(facets)
      .where(eq(facets.workspace, this.workspace));
  }

  /** Their calls are read from the reviews, which are held to the replay themselves. */
  async #lateRows(): Promise<FacetRow[]> {
    const late = this.#late.splice(0);
    if (late.length === 0) return [];
    const ids = late.map(({ taskId }) => taskId);
    const tasks = await readReviews(this.db, this.workspace, ids);
    return late.map(({ seq, envelope, taskId }) => facetsOf(seq, envelope, tasks.get(taskId)));
  }
}
