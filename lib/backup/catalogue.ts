// What a database holds, in its own words, so that no list here can fall behind the schema.
import { type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";

export type Table = {
  name: string;
  /** Without those that Postgres computes. */
  columns: { name: string; type: string }[];
};

export function listTables(db: Queryable): Promise<Table[]> {
  return db.execute<Table>(sql`
    select relname as name,
      json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum)
        as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition
      and attnum > 0 and not attisdropped and attgenerated = ''
    group by relname order by relname`);
}

export function listSequences(db: Queryable): Promise<{ name: string; value: string }[]> {
  return db.execute(sql`
    select sequencename as name, last_value::text as value
    from pg_sequences where schemaname = 'public' and last_value is not null`);
}

/**
 * How to take down, and put back, what stands in the way of loading rows. Without foreign keys the tables
 * load in any order, triggers must not act twice, and an index is built faster than it is kept up.
 */
export function listObstacles(db: Queryable): Promise<{ remove: string; restore: string }[]> {
  return db.execute(sql`
    with tables as (
      select oid::regclass as name from pg_class where relnamespace = 'public'::regnamespace and relkind = 'r'
    )
    select format('alter table %s drop constraint %I', name, conname) as remove,
      format('alter table %s add constraint %I %s', name, conname, pg_get_constraintdef(oid)) as restore
    from pg_constraint join tables on name = conrelid where contype = 'f'
    union all
    select format('alter table %s disable trigger %I', name, tgname),
      format('alter table %s enable trigger %I', name, tgname)
    from pg_trigger join tables on name = tgrelid where not tgisinternal and tgenabled = 'O'
    union all
    select format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    from pg_index join tables on name = indrelid where not indisunique and not indisexclusion`);
}

/** Has this transaction spell values the same way on every server, and lets it take as long as it needs. */
export async function prepareTransaction(tx: Queryable): Promise<void> {
  const settings = {
    search_path: "public",
    datestyle: "ISO",
    intervalstyle: "postgres",
    timezone: "UTC",
    bytea_output: "hex",
    extra_float_digits: "1",
    statement_timeout: "0",
    idle_in_transaction_session_timeout: "0",
    // Two scans of a table then meet its rows in the same order.
    synchronize_seqscans: "off",
    max_parallel_workers_per_gather: "0",
    // A role that may see only some rows then fails, where it would have saved only those.
    row_security: "off",
  };
  await tx.execute(sql`select set_config(key, value, true) from json_each_text(${JSON.stringify(settings)})`);
}

export function nameList(names: string[]): SQL {
  return sql.join(
    names.map((name) => sql.identifier(name)),
    sql`, `,
  );
}
