import { setTimeout as sleep } from "node:timers/promises";
import { deriveSecret } from "@/lib/access/tokens";
import type { Database } from "@/lib/db/client";
import { logFault } from "@/lib/log";

const RENEW_MS = 1000;
const LEASE_MS = 5000;

/**
 * Refuses to join running servers that have another secret, which would raise every workspace's alarm.
 * They hold a lease under a digest of theirs. Once they have stopped it lapses, so a lost secret can be replaced.
 */
export async function requireSameSecret(db: Database, secret: string): Promise<void> {
  const sql = db.$client;
  const digest = deriveSecret(secret, "lease");
  const take = async (): Promise<boolean> => {
    const { count } = await sql`
      insert into drizzle.secret_lease as lease (digest, ends_at)
      values (${digest}, now() + make_interval(secs => ${LEASE_MS / 1000}))
      on conflict (single) do update set digest = excluded.digest, ends_at = excluded.ends_at
      where lease.digest = excluded.digest or lease.ends_at < now()`;
    return count === 1;
  };

  // A server that has only just stopped still has its lease.
  const patience = performance.now() + LEASE_MS + RENEW_MS;
  while (!(await take())) {
    if (performance.now() > patience) {
      throw new Error(
        "Another server on this database has a different secret. Give all of them the same COUNTERSIGN_SECRET.",
      );
    }
    await sleep(RENEW_MS / 4);
  }
  db.every(RENEW_MS, () => take().catch(logFault));
}
