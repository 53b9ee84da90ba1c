import { index, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { bytes } from "./columns";

// A finished block of entries never changes, so it is summarised once, off the write path.

/** The blocks that have summaries. */
export const blocks = pgTable(
  "blocks",
  {
    workspace: text().notNull(),
    block: integer().notNull(),
    /** Of its last entry. If the chain was cut and went on otherwise, the summaries are of other entries. */
    link: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.block] })],
);

/** Its migration lets a row fill a page, so that a search tests bits without unpacking anything. */
export const summaries = pgTable(
  "summaries",
  {
    workspace: text().notNull(),
    block: integer().notNull(),
    kind: text().notNull(),
    key: text().notNull(),
    data: bytes().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.kind, table.key, table.block] }),
    index("summaries_by_block").on(table.workspace, table.block),
  ],
);
