import { and, eq } from "drizzle-orm";
import { may } from "@/lib/access/permissions";
import { PROFILES } from "@/lib/chap/envelope";
import { MAX_ENVELOPE_BYTES } from "@/lib/chap/limits";
import { attendance, members } from "@/lib/db/schema";
import { readHead } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import { saidBy } from "./attendance";
import type { Message } from "./message";

/** A key's workspace was made before the key, so this only ever says so. */
export async function createWorkspace({ ctx }: Message): Promise<never> {
  throw new Problem("already_exists", `workspace already exists: ${ctx.actor.workspace}`);
}

export async function setProfiles(): Promise<never> {
  throw new Problem("forbidden", "A workspace's profiles cannot be changed.");
}

/** An agent learns of no members but itself and those whom it has joined. */
export async function describeWorkspace({ ctx: { db, actor } }: Message): Promise<object> {
  const readsAll = may(actor.role, "readAll");
  const [head, enrolled, attending] = await Promise.all([
    readHead(db, actor.workspace),
    db
      .select({ uri: members.participant, role: members.role })
      .from(members)
      .where(
        and(
          eq(members.workspace, actor.workspace),
          readsAll ? undefined : eq(members.participant, actor.participant),
        ),
      ),
    db.select().from(attendance).where(saidBy(actor)),
  ]);
  const roles = new Map<string, string>(enrolled.map(({ uri, role }) => [uri, role]));
  for (const { participant, present } of attending) {
    if (present) roles.set(participant, roles.get(participant) ?? "participant");
    else roles.delete(participant);
  }
  return {
    id: actor.workspace,
    state: "active",
    profiles: PROFILES,
    max_envelope_bytes: MAX_ENVELOPE_BYTES,
    members: [...roles].map(([uri, role]) => ({ uri, type: uri.split(":")[0], role })),
    ...(readsAll && { audit_count: head.length, evidence_head: head.hash }),
  };
}
