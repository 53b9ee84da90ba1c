import { bigint, boolean, index, integer, pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core";
import type { Role } from "@/lib/chap/envelope";
import { workspaces } from "./chain";
import { instant } from "./columns";

const moment = () => timestamp({ withTimezone: true });
const timestamps = { createdAt: moment().notNull().defaultNow(), updatedAt: moment().notNull().defaultNow() };
const workspace = () =>
  text()
    .notNull()
    .references(() => workspaces.id);
const userId = () => text().references(() => users.id, { onDelete: "cascade" });

// better-auth dictates the shape of users, sessions, accounts and verifications.

export const users = pgTable("users", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull().unique(),
  /** The operator, a reset link or the provider has shown it to be its address's owner's. An admin cannot. */
  emailVerified: boolean().notNull(),
  image: text(),
  ...timestamps,
});

export const sessions = pgTable(
  "sessions",
  {
    id: text().primaryKey(),
    userId: userId().notNull(),
    token: text().notNull().unique(),
    expiresAt: moment().notNull(),
    ipAddress: text(),
    userAgent: text(),
    ...timestamps,
  },
  (table) => [index("sessions_by_user").on(table.userId)],
);

export const accounts = pgTable(
  "accounts",
  {
    id: text().primaryKey(),
    userId: userId().notNull(),
    providerId: text().notNull(),
    accountId: text().notNull(),
    password: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: moment(),
    refreshTokenExpiresAt: moment(),
    scope: text(),
    ...timestamps,
  },
  (table) => [index("accounts_by_user").on(table.userId)],
);

/** Reset links: the hash of the token, the account as `identifier`, and who made it as `value`. */
export const verifications = pgTable("verifications", {
  id: text().primaryKey(),
  identifier: text().notNull(),
  value: text().notNull(),
  expiresAt: moment().notNull(),
  ...timestamps,
});

/** rate-limiter-flexible dictates these columns and their order. */
export const rateLimits = pgTable("rate_limits", {
  key: text().primaryKey(),
  points: integer().notNull().default(0),
  expire: bigint({ mode: "number" }),
});

/** People and agents alike. */
export const members = pgTable(
  "members",
  {
    workspace: workspace(),
    participant: text().notNull(),
    role: text().$type<Role>().notNull(),
    name: text().notNull(),
    /** The account that signs in as this member. Null for agents, and until an invitation is taken up. */
    userId: userId(),
    invitationHash: text().unique(),
    invitationExpiresAt: instant(),
    invitedByOperator: boolean().notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.workspace, table.participant] }),
    index("members_by_user").on(table.userId),
  ],
);

export const keys = pgTable(
  "keys",
  {
    id: text().primaryKey(),
    workspace: workspace(),
    participant: text().notNull(),
    hash: text().notNull().unique(),
    /** The key's last characters, to tell one from another. */
    hint: text().notNull(),
    /** It only records decisions that were made elsewhere. */
    relay: boolean().notNull().default(false),
    createdAt: instant().notNull(),
  },
  (table) => [index("keys_by_member").on(table.workspace, table.participant)],
);

/** The review that each person last had open. */
export const viewers = pgTable(
  "viewers",
  {
    workspace: workspace(),
    participant: text().notNull(),
    reviewId: text().notNull(),
    seenAt: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspace, table.participant] })],
);
