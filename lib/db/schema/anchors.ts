import { bigint, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytes, instant, jsonText } from "./columns";

/** A checkpoint that the service has taken, and whose receipt is still to come from `location`. */
export interface Submission {
  checkpoint: string;
  sentAt: string;
  location: string;
}

/** Each workspace's anchoring, as work that any replica may pick up. */
export const anchoring = pgTable("anchoring", {
  workspace: text().primaryKey(),
  /** A replica takes its turn by moving this on, so the turn of one that dies lapses by itself. */
  dueAt: instant().notNull(),
  /** Counts the turns, so that a replica whose turn has lapsed writes nothing. */
  turn: bigint({ mode: "number" }).notNull(),
  /** The checkpoint that was anchored last. */
  anchored: text(),
  submission: jsonText<Submission>(),
  /** Since the last anchor. */
  failures: integer().notNull().default(0),
  error: jsonText<{ at: string; message: string }>(),
});

/** Checkpoints whose receipts have been verified. */
export const anchors = pgTable(
  "anchors",
  {
    workspace: text().notNull(),
    /** The turn that stored it. Sizes would not do as an order: a restored chain is shorter. */
    turn: bigint({ mode: "number" }).notNull(),
    size: bigint({ mode: "number" }).notNull(),
    checkpoint: text().notNull(),
    service: text().notNull(),
    statement: bytes().notNull(),
    receipt: bytes().notNull(),
    sentAt: instant().notNull(),
    anchoredAt: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.turn] })],
);
