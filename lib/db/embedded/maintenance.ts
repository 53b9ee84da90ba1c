// PGlite runs no background processes, so this does the work of autovacuum and the checkpointer.
import type { PGlite } from "@electric-sql/pglite";

/**
 * Autovacuum's default thresholds. PGlite forgets the counters when it stops, and frequent restarts would
 * keep them below the thresholds forever, so the first change after a start is enough.
 */
const TABLE_CHORES = `
  select chore || ' ' || relid::regclass as command
  from pg_stat_all_tables
  join pg_class on pg_class.oid = relid
  cross join lateral (values
    ('vacuum', n_dead_tup > case when last_vacuum is null then 0 else 50 + 0.2 * reltuples end
      or n_ins_since_vacuum > 1000 + 0.2 * reltuples
      or age(relfrozenxid) > 200000000),
    ('analyze', n_mod_since_analyze > case when last_analyze is null then 0 else 50 + 0.1 * reltuples end
      and relkind <> 't' and relid <> 'pg_statistic'::regclass)
  ) as chores (chore, due)
  where due and relkind in ('r', 'm', 't')`;

/** Recovery replays the WAL since the last checkpoint, so this also bounds the time a restart takes. */
const CHECKPOINT_CHORE = `
  select 'checkpoint' as command
  from pg_control_checkpoint()
  where pg_current_wal_insert_lsn() - redo_lsn > 16 * 1024 * 1024`;

export async function maintain(cluster: PGlite): Promise<void> {
  // The counts of the latest transactions are otherwise held back for a second or more.
  await cluster.exec("select pg_stat_force_next_flush()");
  for (const chores of [TABLE_CHORES, CHECKPOINT_CHORE]) {
    const { rows } = await cluster.query<{ command: string }>(chores);
    for (const { command } of rows) await cluster.exec(command);
  }
}
