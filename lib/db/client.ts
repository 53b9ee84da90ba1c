import { drizzle, type PostgresJsDatabase } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { evictStalled, pingIdle } from "./liveness";

/** A connection pool or a transaction. */
export type Queryable = Omit<PostgresJsDatabase, "transaction">;

export interface Database extends PostgresJsDatabase {
  $client: postgres.Sql;
  /** Runs a chore again and again, whether or not the last run is over, until `$client` ends. */
  every(ms: number, chore: () => unknown): void;
  /** Opens one more connection to a server, outside the pool. It ends with `$client`. */
  aside(options?: Options): postgres.Sql;
  /** For work whose statements may rightly take long, such as a migration. */
  withoutTimeLimit<T>(work: (db: Database) => Promise<T>): Promise<T>;
}

type Options = postgres.Options<Record<string, never>>;

const COMMON: Options = {
  onnotice: () => {},
  connect_timeout: 10,
  connection: {
    application_name: "countersign",
    // A plan that was cached while the tables were empty scans them whole ever after.
    plan_cache_mode: "force_custom_plan",
    // One wrong estimate, and compiling a query takes far longer than running it.
    jit: "off",
  },
};

const QUERY_SECONDS = 10;
const LIVENESS_MS = 1000;

/** Connects to the server at a URL, or to the embedded one with the options that it gave. */
export function connect(target: string | Options): Database {
  if (typeof target !== "string") return open((options) => postgres({ ...COMMON, ...options, ...target }));

  const parameters = new URLSearchParams(target.split("?")[1]);
  const seconds = querySecondsIn(parameters);
  const db = open((options) =>
    postgres(target, {
      ...COMMON,
      // TCP takes many minutes to notice a silent peer. A query that is late is cancelled, and if that
      // goes unanswered too, its connection is closed.
      query_timeout: seconds,
      cancel_timeout: 2,
      // The default grows to 20 s, which would outlast most outages.
      backoff: (attempts) => Math.min(attempts / 10, 1),
      // A pooler in transaction mode can give the session away while a second query is on its way to it.
      ...(parameters.get("prepare") === "false" && { max_pipeline: 1 }),
      ...options,
    }),
  );
  if (seconds === 0) return db;

  // Not from the pool, all of which may be waiting for those very locks.
  const watcher = db.aside();
  db.every(LIVENESS_MS, () => {
    pingIdle(db.$client);
    // Half the limit, so that whoever waits for the lock gets it in time.
    evictStalled(watcher, seconds / 2);
  });
  return db;
}

function querySecondsIn(parameters: URLSearchParams): number {
  const seconds = Number(parameters.get("query_timeout") ?? QUERY_SECONDS);
  if (seconds >= 0 && seconds <= 86_400) return seconds;
  throw new Error("DATABASE_URL: query_timeout must be a number of seconds, from 0 to 86400.");
}

function open(newClient: (options?: Options) => postgres.Sql): Database {
  const client = newClient();
  const timers: NodeJS.Timeout[] = [];
  const others: postgres.Sql[] = [];

  const { end } = client;
  client.end = async (options) => {
    timers.forEach(clearInterval);
    await Promise.all([end(options), ...others.map((other) => other.end({ timeout: 0 }))]);
  };

  const db: Database = Object.assign(drizzle(client, { casing: "snake_case" }), {
    every: (ms: number, chore: () => unknown) => void timers.push(setInterval(chore, ms).unref()),
    aside(options?: Options) {
      const other = newClient({ max: 1, fetch_types: false, ...options });
      others.push(other);
      return other;
    },
    async withoutTimeLimit<T>(work: (db: Database) => Promise<T>) {
      if (!client.options.query_timeout) return work(db);
      const patient = open((options) => newClient({ ...options, query_timeout: 0 }));
      return work(patient).finally(() => patient.$client.end({ timeout: 0 }));
    },
  });
  return db;
}
