import { sql } from "drizzle-orm";
import { bigint, boolean, index, pgTable, primaryKey, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { Artefact } from "@/lib/chap/envelope";
import type { Rule } from "@/lib/chap/policy";
import type { Requirement, Risk } from "@/lib/chap/quorum";
import type { Run } from "@/lib/chap/run";
import type { ChapTask, Status, Step, Task } from "@/lib/chap/task";
import { exactJsonText, instant, jsonText } from "./columns";

// Only the ledger writes these tables, under the lock on the workspace's row. That lock already
// proves that the workspace exists, so they do without a foreign key check on every row.

const seq = () => bigint({ mode: "number" });

export const workspaces = pgTable("workspaces", {
  id: text().primaryKey(),
  chainLength: seq().notNull(),
  chainHead: text().notNull(),
  rules: exactJsonText<Rule[]>().notNull(),
  /** Why releases are stopped, while they are. */
  stop: jsonText<{ by: string; at: string; reason: string }>(),
});

/** The chain. A trigger refuses UPDATE, DELETE and TRUNCATE. */
export const entries = pgTable(
  "entries",
  {
    workspace: text().notNull(),
    seq: seq().notNull(),
    arrived: text().notNull(),
    envelope: text().notNull(),
    prevHash: text().notNull(),
    recordedBy: text().notNull(),
    /** Only for finding a call's entries. */
    taskId: text(),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.seq] }),
    index("entries_by_task").on(table.taskId),
  ],
);

export type ToolDefinition = { description?: string | null; schemaJson?: string };

/** What an agent sent along with its calls. It helps a reviewer, and is no part of the chain. */
export const requests = pgTable(
  "requests",
  {
    id: text().primaryKey(),
    workspace: text().notNull(),
    agent: text().notNull(),
    idempotencyKey: text(),
    /** Of the calls, to tell a repeat from a reused key. */
    fingerprint: text().notNull(),
    runId: text(),
    conversationId: text(),
    scope: text(),
    // Schemas and explanations stay JSON text in these, so that reading one does not parse them all.
    tools: jsonText<Record<string, ToolDefinition>>().notNull(),
    /** By `tool_call_id`. */
    explanations: jsonText<Record<string, string>>().notNull(),
  },
  (table) => [
    uniqueIndex("requests_by_idempotency_key")
      .on(table.workspace, table.agent, table.idempotencyKey)
      .where(sql`${table.idempotencyKey} is not null`),
    index("requests_by_run").on(table.runId).where(sql`${table.runId} is not null`),
  ],
);

/** A projection of the chain: each `Task`, and what lists of them are sorted and filtered by. */
export const reviews = pgTable(
  "reviews",
  {
    id: text().primaryKey(),
    workspace: text().notNull(),
    seq: seq().notNull(),
    createdAt: instant().notNull(),
    agent: text().notNull(),
    requestId: text().notNull(),
    editable: boolean().notNull(),
    wants: text().$type<Task["wants"]>().notNull(),
    state: text().$type<Task["state"]>().notNull(),
    artefact: jsonText<Artefact>().notNull(),
    proposed: jsonText<Artefact>(),
    digest: text().notNull(),
    requirements: jsonText<Requirement[]>().notNull(),
    approvers: jsonText<string[]>().notNull(),
    deadline: instant(),
    steps: jsonText<Step[]>().notNull(),
    run: jsonText<Run>(),
    delegator: text().notNull(),
    relay: text(),
    chap: jsonText<ChapTask>(),

    status: text().$type<Status>().notNull(),
    tool: text().notNull(),
    risk: text().$type<Risk>(),
    /** The telling arguments, cut short, so that a list never loads whole calls. */
    preview: jsonText<[name: string, value: string][]>().notNull(),
    /** Of the tool and the arguments as proposed: equal for a repeat of the same call. */
    likeness: text().notNull(),
    closedSeq: seq(),
  },
  (table) => [
    index("reviews_in_order").on(table.workspace, table.seq),
    index("reviews_by_request").on(table.requestId),
    index("reviews_by_likeness").on(table.likeness, table.seq),
    // With the tool, so that the filters list those that are waiting without reading the rows.
    index("reviews_pending")
      .on(table.workspace, table.seq, table.tool)
      .where(sql`${table.status} = 'pending'`),
    index("reviews_due")
      .on(table.deadline)
      .where(sql`${table.status} = 'pending' and ${table.deadline} is not null`),
    index("reviews_closed").on(table.workspace, table.closedSeq).where(sql`${table.closedSeq} is not null`),
    index("reviews_closed_by_tool")
      .on(table.workspace, table.tool, table.closedSeq)
      .where(sql`${table.closedSeq} is not null`),
  ],
);
