import { count, eq } from "drizzle-orm";
import type { Envelope } from "@/lib/chap/envelope";
import { type Entry, linkOf } from "@/lib/chap/link";
import type { Run } from "@/lib/chap/run";
import type { Task } from "@/lib/chap/task";
import type { Database, Queryable } from "@/lib/db/client";
import { keys, members, reviews, workspaces } from "@/lib/db/schema";
import { isObject, type Json, jsonEquals, memberOf } from "@/lib/json/value";
import { project, type ReviewRow } from "@/lib/ledger/projection";
import { readHead, streamEntries } from "@/lib/ledger/read";
import { Replay } from "@/lib/proof/replay";
import { type Check, checked, type Fault, fault, skipped } from "@/lib/proof/verdict";
import { FacetCheck } from "./facet-check";
import { readReviews } from "./read-reviews";
import { firstFalseSummary } from "./summaries/check-summaries";

const ROWS_PER_QUERY = 250;

/**
 * Compares a replay with the tables that the server acts on. A long snapshot would hold up the embedded
 * database, so rows that can still change are read in short ones, and the replay catches up with each.
 */
export class TableCheck {
  readonly replay = new Replay({
    onEntry: (entry, envelope, task) => this.#compareIndex(entry, envelope, task),
    onClosed: (task) => this.#closed.push(task),
    onOutcome: (id, run) => this.#ran.push({ id, run }),
  });
  readonly #closed: Task[] = [];
  readonly #ran: { id: string; run: Run }[] = [];
  readonly #facets: FacetCheck;
  #replayed = 0;
  #fault: Fault | undefined;

  constructor(
    private readonly db: Database,
    private readonly workspace: string,
  ) {
    this.#facets = new FacetCheck(db, workspace);
  }

  /** A closed call, a run with an outcome and an entry's facets never change, so any time will do for them. */
  async compareClosed(): Promise<void> {
    await this.#guarded(async () => {
      const odd = await this.#facets.firstDifference();
      if (odd) this.#differs(odd.seq, `The ${odd.column} of entry ${odd.seq} in the explorer's index`);
    });
    await this.#compareSettled(this.#closed, (task, row) => this.#compareReview(task, row));
    await this.#compareSettled(this.#ran, ({ id, run }, row) => this.#compareRun(id, run, row));
  }

  async #compareSettled<T extends { id: string }>(
    queue: T[],
    compare: (item: T, row?: ReviewRow) => void,
  ): Promise<void> {
    while (queue.length > 0) {
      const items = queue.splice(0, ROWS_PER_QUERY);
      await this.#guarded(async () => {
        const rows = await readReviews(
          this.db,
          this.workspace,
          items.map(({ id }) => id),
        );
        for (const item of items) compare(item, rows.get(item.id));
      });
    }
  }

  async finish(end: number): Promise<Check> {
    if (this.#replayed < end || this.replay.fault)
      return skipped("tables", "The replay did not reach the end.");
    await this.#guarded(async () => {
      await this.#compareOpen();
      await this.#compareWorkspace();
      if (!this.#fault) await this.#compareSummaries();
    });
    return checked("tables", this.#fault, "Reviews, members, keys, rules and indexes match the replay.");
  }

  async #compareOpen(): Promise<void> {
    const { open, runs } = this.replay;
    const ids = [...open.ids(), ...runs.open.keys()];
    while (ids.length > 0) {
      const some = ids.splice(-ROWS_PER_QUERY);
      const rows = await this.#inStep((tx) => readReviews(tx, this.workspace, some));
      for (const id of some) {
        const [task, run] = [open.get(id), runs.open.get(id)];
        if (task) this.#compareReview(task, rows.get(id));
        if (run) this.#compareRun(id, run, rows.get(id));
      }
    }
  }

  async #compareWorkspace(): Promise<void> {
    const { workspace, replay } = this;
    const [[controls], roles, holders, [counted], [indexed]] = await this.#inStep((tx) =>
      Promise.all([
        tx
          .select({ rules: workspaces.rules, stop: workspaces.stop })
          .from(workspaces)
          .where(eq(workspaces.id, workspace)),
        tx
          .select({ id: members.participant, value: members.role })
          .from(members)
          .where(eq(members.workspace, workspace)),
        tx
          .select({ id: keys.id, value: keys.participant, relay: keys.relay })
          .from(keys)
          .where(eq(keys.workspace, workspace)),
        tx
          .select({ calls: count(), claimed: count(reviews.run) })
          .from(reviews)
          .where(eq(reviews.workspace, workspace)),
        this.#facets.readEnds(tx),
      ]),
    );
    if (!same(controls?.rules, replay.standing.controls.rules)) this.#differs(null, "The rules in force");
    if (!same(controls?.stop, replay.standing.controls.stop)) this.#differs(null, "The stop switch");
    this.#compareList("The role of", roles, replay.standing.roles);
    this.#compareList("The key", holders, replay.standing.keys);
    this.#compareList(
      "The relay key",
      holders.filter(({ relay }) => relay),
      replay.standing.relays,
    );
    if (counted?.calls !== replay.calls) this.#differs(null, "The number of reviews");
    if (counted?.claimed !== replay.runs.claimed) this.#differs(null, "The number of claims");
    if (indexed?.first !== 0 || indexed.last !== this.#replayed - 1)
      this.#differs(null, "The number of entries in the explorer's index");
  }

  /** Last, since they are made from the other tables. */
  async #compareSummaries(): Promise<void> {
    const odd = await firstFalseSummary(this.db, this.workspace);
    if (odd) this.#differs(null, `The summaries of entries ${odd.from} to ${odd.to - 1}`);
  }

  /** Reads rows, and brings the replay to the very moment at which they were read. */
  async #inStep<T>(read: (tx: Queryable) => Promise<T>): Promise<T> {
    const [rows, head] = await this.db.transaction(
      (tx) => Promise.all([read(tx), readHead(tx, this.workspace)]),
      {
        isolationLevel: "repeatable read",
        accessMode: "read only",
      },
    );
    for await (const page of streamEntries(this.db, this.workspace, { from: this.#replayed, to: head.end })) {
      for (const entry of page) this.replay.add(entry, linkOf(entry.envelope, entry.prevHash));
      await this.compareClosed();
    }
    return rows;
  }

  #compareIndex(entry: Entry & { taskId?: string | null }, envelope: Envelope, task?: Task): void {
    this.#replayed = entry.seq + 1;
    this.#facets.expect(entry.seq, envelope, task);
    const taskId = "task_id" in envelope.params ? envelope.params.task_id : task?.id;
    if ((entry.taskId ?? undefined) !== taskId)
      this.#differs(entry.seq, `The call that entry ${entry.seq} is filed under`);
  }

  #compareReview(task: Task, row: ReviewRow | undefined): void {
    // The chain sorts the arguments. The row keeps them in the agent's order, which picks its preview.
    const artefact = row && same(row.artefact, task.artefact) ? row.artefact : task.artefact;
    const expected = project(this.workspace, { ...task, artefact, run: row?.run ?? null });
    const column = (Object.keys(expected) as (keyof ReviewRow)[]).find(
      (name) => !same(row?.[name], expected[name]),
    );
    if (column) this.#differs(task.seq, `The ${row ? column : "row"} of review ${task.id}`);
  }

  #compareRun(id: string, run: Run, row: ReviewRow | undefined): void {
    if (!same(row?.run, run)) this.#differs(row?.seq ?? null, `The run of review ${id}`);
  }

  #compareList(noun: string, rows: { id: string; value: string }[], replayed: Map<string, string>): void {
    const stored = new Map(rows.map(({ id, value }) => [id, value]));
    const id = [...stored.keys(), ...replayed.keys()].find((each) => stored.get(each) !== replayed.get(each));
    if (id !== undefined) this.#differs(null, `${noun} ${id}`);
  }

  /** A column that no longer holds JSON is a finding, not a failure of the check. */
  async #guarded(compare: () => Promise<void>): Promise<void> {
    await compare().catch((error: Error) => {
      if (error.name !== "SyntaxError" && error.name !== "Problem") throw error;
      this.#differs(null, "A row that cannot be read");
    });
  }

  #differs(seq: number | null, what: string): void {
    this.#fault ??= fault("table_mismatch", seq, `${what}: the database and the chain disagree.`);
  }
}

/** Equal as JSON, in which a member that is undefined is no member. */
function same(stored: unknown, replayed: unknown): boolean {
  if (!isObject(stored) || !isObject(replayed)) {
    if (!Array.isArray(stored) || !Array.isArray(replayed))
      return jsonEquals(stored as Json, replayed as Json);
    return stored.length === replayed.length && stored.every((item, i) => same(item, replayed[i]));
  }
  const names = [
    ...Object.keys(stored),
    ...Object.keys(replayed).filter((name) => !Object.hasOwn(stored, name)),
  ];
  return names.every((name) => same(memberOf(stored, name), memberOf(replayed, name)));
}
