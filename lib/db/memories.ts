import { type SQL, sql } from "drizzle-orm";
import { termsOf } from "@/lib/text/terms";
import type { Queryable } from "./client";
import type { memories } from "./schema";
import { statement } from "./statement";

export const DEFAULT_SCOPE = "default";
/** Every memory holds this term. */
export const ANY_TERM = "";

export type NewMemory = Omit<typeof memories.$inferInsert, "id" | "shared" | "retired" | "scope"> & {
  scope?: string;
  /** Gives the scope, where the memory itself has none. */
  requestId?: string;
};

/** An agent keeps its memories from one version to the next: `agent:payer#2` is `agent:payer`. */
export function withoutVersion(agent: string): string {
  return agent.replace(/#.*/s, "");
}

/** What a memory is found by, each term once: those of its subject, `ANY_TERM`, and those that say why. */
export function termsFor(subject: string, why = ""): string[] {
  return [...new Set([...termsOf(subject), ANY_TERM, ...termsOf(why)])];
}

const add = statement(sql`
  with added as (
    insert into memories
      (workspace, agent, scope, origin, kind, text, terms, created_at, tool, review_id, seq, reason, fingerprint)
    select workspace, agent,
      coalesce(scope, (select scope from requests where id = "requestId"), ${DEFAULT_SCOPE}),
      origin, kind, text, terms, "createdAt", tool, "reviewId", seq, reason, fingerprint
    from json_to_recordset(${sql.placeholder("rows")}) as memory(
      workspace text, agent text, scope text, "requestId" text, origin text, kind text, text text, terms text[],
      "createdAt" timestamptz, tool text, "reviewId" text, seq bigint, reason text, fingerprint text)
    on conflict (fingerprint) where fingerprint is not null do nothing
    returning id, workspace, agent, scope, terms, 1 as change
  ), counted as (${countTerms(sql`added`)})
  select id from added`);

/** Stores memories and counts their terms. One that is there already is passed over. Says how many were new. */
export async function shelve(db: Queryable, added: readonly NewMemory[]): Promise<number> {
  const rows = added.map(({ text, reason, ...memory }) => ({
    ...memory,
    text: JSON.stringify(text),
    reason: reason ? JSON.stringify(reason) : undefined,
  }));
  return (await add(db, { rows: JSON.stringify(rows) })).length;
}

/** Adds each row's `change` to the counts of its `terms`. It takes its locks in order, so that two never deadlock. */
export function countTerms(rows: SQL): SQL {
  return sql`
    insert into term_counts (workspace, term, scope, agent, count)
    select workspace, term collate "C", scope, agent, sum(change)
    from ${rows}, unnest(terms) as term
    group by 1, 2, 3, 4 order by 1, 2, 3, 4
    on conflict (workspace, term, scope, agent) do update set count = term_counts.count + excluded.count`;
}
