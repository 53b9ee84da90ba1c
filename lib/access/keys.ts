import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { nameOf, OPERATOR, POLICY } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { keys } from "@/lib/db/schema";
import { label, parseInput } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { currentRole, enrol } from "./manage";
import { may, requirePermission } from "./permissions";
import { hashToken, newId, newToken } from "./tokens";
import { announceAccessChange, confirmAccess } from "./watch-access";

export const keyInput = z.object({
  participant: z
    .string()
    .trim()
    .transform((id) => (id.startsWith("human:") ? id.toLowerCase() : id))
    .pipe(
      label(300)
        .regex(
          /^(human:.+|(agent|service):[\w.@#/+:-]+)$/,
          "Expected agent:NAME, service:NAME or human:EMAIL, with only letters, digits and . _ - @ # / + : in a name.",
        )
        .refine((id) => id !== POLICY && id !== OPERATOR, "That name is reserved."),
    ),
  relay: z
    .boolean()
    .nullish()
    .describe("For a key that only records decisions made elsewhere, through /chap."),
});

/** The key is in the answer and nowhere else: only its hash is stored. */
export async function createKey(ctx: Context, input: unknown): Promise<{ id: string; key: string }> {
  const { actor } = ctx;
  const { participant, ...options } = parseInput(keyInput, input);
  const [isPerson, relay] = [participant.startsWith("human:"), options.relay || undefined];
  if (isPerson && relay)
    throw new Problem("invalid_input", "A relay is an agent or a service, never a person.");

  const made = await ctx.ledger.transact(actor, { participants: [participant] }, async (draft, tx) => {
    if (!isPerson) {
      requirePermission(currentRole(ctx, draft), "manage");
    } else if (actor.role !== "operator" && actor.participant !== participant) {
      // With it, an admin could decide in someone else's name.
      throw new Problem("forbidden", "Only that person, or the operator, can make a person's key.");
    }
    if (!draft.roleOf(participant)) {
      if (isPerson) throw new Problem("invalid_input", `${nameOf(participant)} is not a member here.`);
      await enrol(draft, tx, actor.participant, { participant, role: "agent", name: nameOf(participant) });
    }

    const [id, key] = [newId("key"), `csk_${newToken()}`];
    const stored = { id, participant, hash: hashToken(key), hint: key.slice(-4), createdAt: draft.now };
    await tx.insert(keys).values({ ...stored, relay, workspace: actor.workspace });
    draft.append("countersign.create_key", actor.participant, { key_id: id, participant, relay });
    return { id, key };
  });
  // Or a credential could outlive its revocation, through a key that it asked for at that moment.
  await confirmAccess(ctx);
  return made;
}

/** Admins revoke any key; other people, their own. */
export async function revokeKey(ctx: Context, input: unknown): Promise<void> {
  const { actor } = ctx;
  const { id } = parseInput(z.object({ id: label(100) }), input);
  await ctx.ledger.transact(actor, {}, async (draft, tx) => {
    const [key] = await tx
      .delete(keys)
      .where(and(eq(keys.workspace, actor.workspace), eq(keys.id, id)))
      .returning({ key_id: keys.id, participant: keys.participant });
    const isOwn = key?.participant === actor.participant && actor.role !== "agent";
    if (!isOwn) requirePermission(currentRole(ctx, draft), "manage");
    if (!key) throw new Problem("not_found", "There is no such key.");
    draft.append("countersign.revoke_key", actor.participant, key);
  });
  announceAccessChange(ctx, [id]);
}

export type KeySummary = Pick<
  typeof keys.$inferSelect,
  "id" | "participant" | "hint" | "relay" | "createdAt"
>;

/** The keys that this person could revoke. */
export async function listKeys({ db, actor }: Context): Promise<KeySummary[]> {
  requirePermission(actor.role, "readAll");
  const own = may(actor.role, "manage") ? undefined : eq(keys.participant, actor.participant);
  return db
    .select({
      id: keys.id,
      participant: keys.participant,
      hint: keys.hint,
      relay: keys.relay,
      createdAt: keys.createdAt,
    })
    .from(keys)
    .where(and(eq(keys.workspace, actor.workspace), own))
    .orderBy(desc(keys.createdAt));
}
