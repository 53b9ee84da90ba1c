import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Services } from "@/lib/context";
import { logFault } from "@/lib/log";
import { shared, within } from "@/lib/patience";
import { GAUGES, readGauges } from "./read-gauges";

/** Well inside the ten seconds that Prometheus waits by default. */
const PATIENCE_MS = 5000;
const COMMIT_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** Starts measuring. Returns how to read the metrics, in Prometheus's text format. */
export function startMetrics(
  { db, ledger }: Services,
  answered: ReadonlyMap<number, number>,
): () => Promise<string> {
  const register = new Registry();
  const named = (name: string, help: string) => ({
    name: `countersign_${name}`,
    help,
    registers: [register],
  });
  collectDefaultMetrics({ register });

  const commits = new Histogram({
    ...named("commit_seconds", "How long this server's writes to a chain take, from BEGIN to the commit."),
    buckets: COMMIT_SECONDS,
  });
  ledger.timings.on("commit", (seconds) => commits.observe(seconds));

  const responses = new Counter({
    ...named("http_responses_total", "This server's responses."),
    labelNames: ["status"],
  });
  const databaseUp = new Gauge(named("database_up", "1 if the database answered this scrape."));
  const gauges = Object.entries(GAUGES).map(([name, help]) => ({
    name: name as keyof typeof GAUGES,
    gauge: new Gauge({ ...named(name, help), labelNames: ["workspace"] }),
  }));

  return shared(async () => {
    const rows = await within(PATIENCE_MS, readGauges(db)).catch((error) => void logFault(error));
    databaseUp.set(rows ? 1 : 0);
    for (const { name, gauge } of gauges) {
      // In an outage, no figure is better than an old one.
      gauge.reset();
      for (const row of rows ?? []) gauge.set({ workspace: row.workspace }, row[name]);
    }
    responses.reset();
    for (const [status, count] of answered) responses.inc({ status }, count);
    return register.metrics();
  });
}
