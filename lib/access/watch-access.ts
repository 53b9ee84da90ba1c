// A credential is checked when a request arrives. These check it again, for requests that stay open.
import { sql } from "drizzle-orm";
import type { Actor, Context, Services } from "@/lib/context";
import { KEYS, lookup } from "@/lib/db/lookup";
import { Problem } from "@/lib/problem";

const liveKey = lookup(sql`select id as key from keys where id = any(${KEYS})`);

const workspacesOfSession = lookup<{ workspace: string }>(sql`
  select id as key, workspace from sessions join members using (user_id)
  where id = any(${KEYS}) and expires_at > now()`);

/** Refuses a caller whose key, session or membership has gone since they were authenticated. */
export async function confirmAccess({ db, actor }: Context): Promise<void> {
  const [kind, id = ""] = actor.credential.split(":");
  if (kind === "key" && (await liveKey(db, id)).length === 0)
    throw new Problem("unauthenticated", "This key has been revoked.");
  if (
    kind === "session" &&
    !(await workspacesOfSession(db, id)).some((row) => row.workspace === actor.workspace)
  )
    throw new Problem("unauthenticated", "You are signed out, or no longer a member of this workspace.");
}

// There is a topic for each key and each account, so that a revocation wakes nobody else.
const topicFor = (holderId: string): string => `access/${holderId}`;
const holderOf = ({ user, credential }: Actor): string => user?.id ?? credential.replace("key:", "");

/** After the commit, tells every replica that these keys or accounts have lost some access. */
export function announceAccessChange({ changes }: Services, holderIds: readonly string[]): void {
  changes.publish(holderIds.map(topicFor));
}

export function onAccessChange({ changes, actor }: Context, listener: () => void): () => void {
  return changes.subscribe(topicFor(holderOf(actor)), listener);
}

/**
 * Runs a long wait, which ends in a refusal as soon as the caller loses access. Notices can be lost, so
 * access is confirmed once more before the result is handed over.
 */
export async function whileAdmitted<T>(
  ctx: Context,
  hungUp: AbortSignal,
  wait: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  let unsubscribe = (): void => {};
  hungUp.addEventListener("abort", end);
  try {
    const result = await new Promise<T>((resolve, reject) => {
      unsubscribe = onAccessChange(ctx, () => confirmAccess(ctx).catch(reject));
      wait(ending.signal).then(resolve, reject);
    });
    await confirmAccess(ctx);
    return result;
  } catch (error) {
    end();
    throw error;
  } finally {
    unsubscribe();
    hungUp.removeEventListener("abort", end);
  }
}
