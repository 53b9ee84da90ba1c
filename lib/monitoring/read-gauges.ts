import { type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { deliveries, entries, reviews, signing, webhooks, workspaces } from "@/lib/db/schema";

/** What is measured of each workspace, and what each figure means. */
export const GAUGES = {
  queue_depth: "Calls that wait for a person.",
  queue_age_seconds: "How long the oldest waiting call has waited.",
  chain_entries: "Entries in the chain.",
  checkpoint_lag_entries: "Entries that no checkpoint covers yet.",
  checkpoint_lag_seconds: "The age of the oldest entry that no checkpoint covers.",
  alarm: "1 while the alarm is raised.",
  webhook_deliveries_pending: "Notifications that are still to be delivered.",
  webhook_deliveries_retrying: "Pending notifications that have failed at least once.",
  webhook_deliveries_failed: "Notifications that were given up, of those still in the delivery log.",
};

export type Gauges = { workspace: string } & Record<keyof typeof GAUGES, number>;

const secondsSince = (moment: SQL): SQL => sql`greatest(0, extract(epoch from now() - ${moment}))::float8`;

/** It reads the waiting calls' index and the undelivered messages, and never walks a chain. */
export function readGauges(db: Queryable): Promise<Gauges[]> {
  const waiting = sql`${reviews} where workspace = w.id and status = 'pending'`;
  const firstUnsigned = sql`${entries} where workspace = w.id and seq = signed.size`;
  return db.execute<Gauges>(sql`
    select w.id as workspace,
      (select count(*) from ${waiting})::float8 as queue_depth,
      ${secondsSince(sql`(select created_at from ${waiting} order by seq limit 1)`)} as queue_age_seconds,
      w.chain_length::float8 as chain_entries,
      greatest(0, w.chain_length - signed.size)::float8 as checkpoint_lag_entries,
      ${secondsSince(sql`(select arrived::timestamptz from ${firstUnsigned})`)} as checkpoint_lag_seconds,
      (s.alarm is not null)::int as alarm,
      coalesce(outbox.pending, 0)::float8 as webhook_deliveries_pending,
      coalesce(outbox.retrying, 0)::float8 as webhook_deliveries_retrying,
      coalesce(outbox.failed, 0)::float8 as webhook_deliveries_failed
    from ${workspaces} w
    left join ${signing} s on s.workspace = w.id
    cross join lateral (
      select coalesce(substring(s.checkpoint from '\\n(\\d{1,15})\\n')::bigint, 0) as size
    ) signed
    left join (
      select h.workspace,
        count(*) filter (where d.status = 'pending') as pending,
        count(*) filter (where d.status = 'pending' and d.attempts > 0) as retrying,
        count(*) filter (where d.status = 'failed') as failed
      from ${deliveries} d join ${webhooks} h on h.id = d.webhook
      where d.status <> 'delivered'
      group by h.workspace
    ) outbox on outbox.workspace = w.id`);
}
