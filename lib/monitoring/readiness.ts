import type { Database } from "@/lib/db/client";
import { shared, within } from "@/lib/patience";
import { Problem } from "@/lib/problem";

const PATIENCE_MS = 2000;

/** A check that fails unless the database would take a write. It waits in the pool, as a request would. */
export function readiness({ $client: sql }: Database): () => Promise<void> {
  return shared(async () => {
    const answer = await within(PATIENCE_MS, sql`select current_setting('transaction_read_only') as frozen`);
    if (!answer) throw new Problem("unavailable", "The database does not answer.");
    if (answer[0]?.frozen === "on") throw new Problem("unavailable", "The database is read-only.");
  });
}
