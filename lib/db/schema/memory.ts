import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import { instant, jsonText } from "./columns";

const number = () => bigint({ mode: "number" });

/** Whose memory it is. `agent` has no `#version`. */
const shelf = () => ({ workspace: text().notNull(), agent: text().notNull(), scope: text().notNull() });

/** What a memory came of: a person's decision, an agent's own note, or a run that the agent captured. */
export type Origin = "precedent" | "note" | "run";

// The migration gives `terms` and `term` the "C" collation, which compares several times faster.

/** Stands for the agent in the index and the counts of shared memories. */
export const EVERY_AGENT = "*";
/** Indexed together, so that a search never fetches the memories of agents that it may not read. */
export const TERMS_AND_READER = sql.raw(`(terms || case when shared then '${EVERY_AGENT}' else agent end)`);

export const memories = pgTable(
  "memories",
  {
    ...shelf(),
    id: number().notNull().generatedByDefaultAsIdentity(),
    origin: text().$type<Origin>().notNull(),
    kind: text().notNull(),
    text: jsonText<string>().notNull(),
    /** What it can be found by. */
    terms: text().array().notNull(),
    createdAt: instant().notNull(),
    shared: boolean().notNull().default(false),
    retired: boolean().notNull().default(false),

    // Only for a precedent.
    tool: text(),
    reviewId: text(),
    seq: number(),

    // Only for what an agent said.
    reason: jsonText<string>(),
    /** Equal for the same words on the same shelf. */
    fingerprint: text(),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.id] }),
    index("memories_by_shelf").on(table.workspace, table.scope, table.agent, table.id),
    // Every search reads the whole list of pending entries, so it is kept short.
    index("memories_by_term").using("gin", TERMS_AND_READER).with({ gin_pending_list_limit: 256 }),
    index("memories_from_agents")
      .on(table.workspace, table.origin, table.id)
      .where(sql`${table.origin} <> 'precedent'`),
    index("memories_shared").on(table.workspace, table.id).where(sql`${table.shared}`),
    index("memories_retired").on(table.workspace, table.id).where(sql`${table.retired}`),
    uniqueIndex("memories_by_fingerprint").on(table.fingerprint).where(sql`${table.fingerprint} is not null`),
  ],
);

/** How many memories in use hold each term. Counted by shelf, so that no score tells of another agent's words. */
export const termCounts = pgTable(
  "term_counts",
  { ...shelf(), term: text().notNull(), count: integer().notNull() },
  (table) => [primaryKey({ columns: [table.workspace, table.term, table.scope, table.agent] })],
);

/** How far each shelf's captures have come, and how far they have been flushed. */
export const captureStreams = pgTable(
  "capture_streams",
  { ...shelf(), position: number().notNull(), cursor: number().notNull() },
  (table) => [primaryKey({ columns: [table.workspace, table.agent, table.scope] })],
);

/** What agents report of their runs. It is kept for a while, and is no part of the chain. */
export const captures = pgTable(
  "captures",
  {
    ...shelf(),
    position: number().notNull(),
    sourceId: text().notNull(),
    content: jsonText<string>().notNull(),
    runId: text(),
    conversationId: text(),
    at: instant().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.agent, table.scope, table.position] }),
    uniqueIndex("captures_by_source").on(table.workspace, table.agent, table.scope, table.sourceId),
    index("captures_by_run").on(table.runId),
    index("captures_by_conversation").on(table.conversationId),
    index("captures_by_age").on(table.at),
  ],
);
