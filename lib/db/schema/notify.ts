import { sql } from "drizzle-orm";
import { bigint, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import type { EventType } from "@/lib/chap/events";
import type { Risk } from "@/lib/chap/quorum";
import type { Status } from "@/lib/chap/task";
import { instant, jsonText } from "./columns";

export const webhooks = pgTable(
  "webhooks",
  {
    id: text().primaryKey(),
    workspace: text().notNull(),
    format: text().$type<"json" | "slack" | "email">().notNull(),
    /** A URL or an email address. */
    target: text().notNull(),
    events: text().array().$type<EventType[]>().notNull(),
    /** Until then one server is sending to it, or its people are left in peace. */
    restsUntil: instant().notNull().default(sql`now()`),
  },
  (table) => [index("webhooks_by_workspace").on(table.workspace)],
);

/** All that a message may say of a call. It holds no arguments and no rationale. */
export interface News {
  workspace: string;
  review_id: string;
  tool: string;
  agent: string;
  status: Status;
  risk: Risk | null;
  deadline: string | null;
  by?: string;
}

/** The outbox, and afterwards the log. The ledger adds to it in the transaction that makes the news. */
export const deliveries = pgTable(
  "deliveries",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    // No foreign key: deleting a webhook must never make a decision wait, or fail.
    webhook: text().notNull(),
    type: text().$type<EventType | "test">().notNull(),
    at: instant().notNull(),
    news: jsonText<News>(),
    status: text().$type<"pending" | "delivered" | "failed">().notNull().default("pending"),
    attempts: integer().notNull().default(0),
    dueAt: instant().notNull().default(sql`now()`),
    /** Of the last attempt. */
    result: text(),
  },
  (table) => [
    index("deliveries_in_order").on(table.webhook, table.id),
    index("deliveries_due").on(table.webhook, table.dueAt).where(sql`${table.status} = 'pending'`),
    index("deliveries_by_age").on(table.at),
  ],
);
