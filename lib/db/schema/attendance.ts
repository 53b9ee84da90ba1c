import { boolean, pgTable, primaryKey, text } from "drizzle-orm/pg-core";

/** Who has joined or left through `/chap`. It grants nothing: a member with no row here is present. */
export const attendance = pgTable(
  "attendance",
  {
    workspace: text().notNull(),
    /** Whose key said so: the participant's own, or a relay's. It holds only for that one. */
    according: text().notNull(),
    participant: text().notNull(),
    present: boolean().notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.according, table.participant] })],
);
