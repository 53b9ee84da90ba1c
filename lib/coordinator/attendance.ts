import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Context } from "@/lib/context";
import { incoming } from "@/lib/db/incoming";
import { KEYS, lookup } from "@/lib/db/lookup";
import { attendance } from "@/lib/db/schema";
import { label, parseInput } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { appendFor, type Message, optional } from "./message";

const joining = z.object({ type: label(64), display_name: optional(label(300)) });

/** A key is the JSON of a workspace, whose word is asked for, and a participant. */
const presence = lookup<{ present: boolean }>(sql`
  select key, coalesce(
    (select present from attendance where (workspace, according, participant) = (asked ->> 0, asked ->> 1, asked ->> 2)),
    exists (select from members where (workspace, participant) = (asked ->> 0, asked ->> 2))
  ) as present
  from unnest(${KEYS}) as key, cast(key as json) as asked`);

/** Whether CHAP would call this participant a member, as far as the asking key has said. */
export async function isPresent({ db, actor }: Context, participant: string): Promise<boolean> {
  const [row] = await presence(db, JSON.stringify([actor.workspace, actor.participant, participant]));
  return row?.present ?? false;
}

export function saidBy({ workspace, participant }: Context["actor"]) {
  return and(eq(attendance.workspace, workspace), eq(attendance.according, participant));
}

export async function join(message: Message): Promise<object> {
  const joined = parseInput(joining, message.params);
  await attend(message, true, (draft) => appendFor(message, draft, "participant.join", joined));
  return { joined: true, as: message.from };
}

/** It takes away no role and no key. Only an admin does that. */
export async function leave(message: Message): Promise<object> {
  await attend(message, false, (draft) => appendFor(message, draft, "participant.leave", {}));
  return { left: true };
}

async function attend(
  { ctx, from }: Message,
  present: boolean,
  record: (draft: Draft) => void,
): Promise<void> {
  if ((await isPresent(ctx, from)) === present) return;
  const { workspace, participant: according } = ctx.actor;
  await ctx.ledger.transact(ctx.actor, {}, async (draft, tx) => {
    await tx
      .insert(attendance)
      .values({ workspace, according, participant: from, present })
      .onConflictDoUpdate({
        target: [attendance.workspace, attendance.according, attendance.participant],
        set: incoming("present"),
      });
    record(draft);
  });
}
