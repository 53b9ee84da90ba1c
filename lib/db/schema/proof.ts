import { bigint, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Head } from "@/lib/chap/link";
import type { Alarm } from "@/lib/proof/verify-served";
import { bytes, jsonText } from "./columns";

// The signer writes these, and believes nothing in them that a signature or a hash does not bear out.

/** The operator's word that signing starts afresh from `head`. `mac` shows that it came with the secret. */
export interface Clearing {
  at: string;
  head: Head;
  mac: string;
}

export const signing = pgTable("signing", {
  workspace: text().primaryKey(),
  /** Counts the row's changes, so that of two servers that race only one writes. */
  revision: bigint({ mode: "number" }).notNull(),
  checkpoint: text(),
  alarm: jsonText<Alarm>(),
  clearing: jsonText<Clearing>(),
});

/** The Merkle tree, as far as the latest checkpoint. */
export const tiles = pgTable(
  "tiles",
  {
    workspace: text().notNull(),
    level: integer().notNull(),
    index: integer().notNull(),
    hashes: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.level, table.index] })],
);
