// Any admin can invite an address and take up the invitation themselves. So when the address's owner
// first proves it, nothing that an earlier holder of the account made may go on working.
import { eq } from "drizzle-orm";
import { OPERATOR } from "@/lib/chap/envelope";
import type { Services } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { members, users } from "@/lib/db/schema";
import type { Draft } from "@/lib/ledger/draft";
import type { Account } from "./accounts";
import { expel, revokeKeysOf } from "./manage";
import { announceAccessChange } from "./watch-access";

/** For an account whose logins its owner has just replaced. */
export async function vouchFor(services: Services, account: Account, credential: string): Promise<void> {
  if (account.vouched) announceAccessChange(services, [account.id]);
  else await reclaim(services, account, credential);
}

/** Ends what anyone who had the account may have left open. Its keys go first, so a crash leaves it unvouched. */
export async function reclaim(services: Services, account: Account, credential: string): Promise<void> {
  announceAccessChange(services, [account.id]);
  await inEachWorkspace(services, account, credential, revokeKeysOf);
  await services.db.update(users).set({ emailVerified: true }).where(eq(users.id, account.id));
}

export function leaveEveryWorkspace(services: Services, account: Account, credential: string): Promise<void> {
  return inEachWorkspace(services, account, credential, expel);
}

/** In the name of the operator, whose provider or link gave the proof. */
async function inEachWorkspace(
  services: Services,
  account: Account,
  credential: string,
  change: (draft: Draft, tx: Queryable, by: string, participant: string) => Promise<string[]>,
): Promise<void> {
  const memberships = await services.db.select().from(members).where(eq(members.userId, account.id));
  for (const { workspace, participant } of memberships) {
    const affected = await services.ledger.transact({ workspace, participant, credential }, {}, (draft, tx) =>
      change(draft, tx, OPERATOR, participant),
    );
    announceAccessChange(services, affected);
  }
}
