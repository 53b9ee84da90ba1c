import { sql } from "drizzle-orm";
import { bigint, date, index, type PgColumn, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Decider, Decision, Intent, RunEnding } from "@/lib/chap/decision";

/** A projection of the chain: for each entry, what it can be found and counted by. A row never changes. */
export const facets = pgTable(
  "facets",
  {
    workspace: text().notNull(),
    seq: bigint({ mode: "number" }).notNull(),
    /** In UTC. */
    day: date().notNull(),
    method: text().notNull(),
    /** The sender, if that is a person. */
    person: text(),
    /** Whose call the entry is about, or else the sender, if that is an agent. */
    agent: text(),
    tool: text(),

    // Only for a decision.
    decision: text().$type<Decision>(),
    decider: text().$type<Decider>(),
    /** Since the call was submitted. */
    waitedMs: bigint({ mode: "number" }),
    intent: text().$type<Intent>(),
    tags: text().array(),
    /** The arguments that an edit changed. */
    paths: text().array(),

    /** Only for an outcome. */
    ran: text().$type<RunEnding>(),
  },
  (table) => {
    // Each leaves out the rows with no value, so that most entries pay for few of them.
    const present = (column: PgColumn) => sql`${column} is not null`;
    const ordered = [
      "day",
      "method",
      "person",
      "agent",
      "tool",
      "decision",
      "decider",
      "intent",
      "ran",
    ] as const;
    return [
      primaryKey({ columns: [table.workspace, table.seq] }),
      ...ordered.map((name) =>
        index(`facets_by_${name}`).on(table.workspace, table[name], table.seq).where(present(table[name])),
      ),
      ...(["tags", "paths"] as const).map((name) =>
        index(`facets_by_${name}`).using("gin", table[name]).where(present(table[name])),
      ),
    ];
  },
);
