// What keeps a silent connection from holding anyone up, at either of its ends. A failure here means an
// outage, which the queries that matter report.
import type postgres from "postgres";

const ignore = (): void => {};

/** Finds the pool's dead connections all at once. A writer would meet them one time limit after another. */
export function pingIdle(pool: postgres.Sql): void {
  for (let idle = pool.stats.idle; idle > 0; idle--) pool`select`.catch(ignore);
}

/**
 * Ends each of our sessions that keeps another from a lock while its own server has fallen silent.
 * `idle_in_transaction_session_timeout` would miss one that stopped in mid-statement, and poolers drop it.
 */
export function evictStalled(sql: postgres.Sql, seconds: number): void {
  sql`
    with ours as (
      select pid, wait_event_type, state_change from pg_stat_activity
      where datname = current_database() and usename = current_user and application_name = 'countersign'
    )
    select pg_terminate_backend(pid) from ours
    where wait_event_type = 'Client'
      and state_change < now() - make_interval(secs => ${seconds})
      and pid = any(array(select unnest(pg_blocking_pids(pid)) from ours where wait_event_type = 'Lock'))
  `.catch(ignore);
}
