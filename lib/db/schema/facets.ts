import { bigint, date, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Decider, Decision, Intent, RunEnding } from "@/lib/chap/decision";

/**
 * A projection of the chain: for each entry, what it can be found and counted by. A row never changes.
 * The summaries of finished blocks stand in for indexes, which every write would pay for.
 */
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
  (table) => [primaryKey({ columns: [table.workspace, table.seq] })],
);
