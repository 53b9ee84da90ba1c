import { and, asc, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { email } from "@/lib/access/accounts";
import { manage } from "@/lib/access/manage";
import { requirePermission } from "@/lib/access/permissions";
import { deriveSecret, newId } from "@/lib/access/tokens";
import { EVENTS } from "@/lib/chap/events";
import type { Context } from "@/lib/context";
import type { Queryable } from "@/lib/db/client";
import { deliveries, webhooks } from "@/lib/db/schema";
import { label, list, parseInput } from "@/lib/input";
import { concerning, Problem } from "@/lib/problem";
import { checkAddress } from "./post";

const MAX_WEBHOOKS = 20;
const LOG_LENGTH = 50;

const FORMATS = ["json", "slack", "email"] as const;

export const webhookInput = z.strictObject({
  format: z.enum(FORMATS).default("json"),
  target: z.string().trim().describe("An http or https URL, or for email an address."),
  events: list(z.enum(EVENTS), EVENTS.length)
    .refine((events) => events.length > 0, "Choose at least one event.")
    .optional()
    .describe("The default is all of them for json, and review.opened for people."),
});

const webhookUrl = label(2000).pipe(
  z.url({ protocol: /^https?$/, error: "Expected an http or https address." }),
);
const byId = z.object({ id: label(100) });

export const webhookView = z.object({
  id: z.string(),
  format: z.enum(FORMATS),
  target: z.string().describe("Of a URL only the origin, since the rest is often a secret."),
  events: z.array(z.enum(EVENTS)),
});

export const deliveryView = z.object({
  id: z.int(),
  type: z.enum([...EVENTS, "test"]),
  at: z.string(),
  status: z.enum(["pending", "delivered", "failed"]),
  attempts: z.int(),
  result: z.string().nullable(),
});

/** Derived, so that the database alone is not enough to forge a message. */
export function signingSecret(root: string, webhookId: string): string {
  return `whsec_${Buffer.from(deriveSecret(root, `webhook ${webhookId}`), "base64url").toString("base64")}`;
}

export async function createWebhook(ctx: Context, input: unknown): Promise<{ id: string; secret?: string }> {
  const { actor, notify } = ctx;
  requirePermission(actor.role, "manage");
  const {
    format,
    events = format === "json" ? [...EVENTS] : ["review.opened" as const],
    ...given
  } = parseInput(webhookInput, input);
  const target = concerning("target", () =>
    parseInput(format === "email" ? email : webhookUrl, given.target),
  );
  if (format !== "email") checkAddress(new URL(target).hostname, notify);
  else if (!notify.smtp)
    throw new Problem("invalid_input", "Email needs the operator to set COUNTERSIGN_SMTP_URL.");

  const id = newId("whk");
  await manage(ctx, [], async (_, tx) => {
    if ((await tx.$count(webhooks, eq(webhooks.workspace, actor.workspace))) >= MAX_WEBHOOKS)
      throw new Problem("invalid_input", `A workspace has at most ${MAX_WEBHOOKS} webhooks.`);
    await tx.insert(webhooks).values({ id, workspace: actor.workspace, format, target, events });
  });
  return { id, secret: format === "json" ? signingSecret(ctx.secret, id) : undefined };
}

export async function listWebhooks({ db, actor }: Context): Promise<z.output<typeof webhookView>[]> {
  requirePermission(actor.role, "manage");
  const rows = await db
    .select()
    .from(webhooks)
    .where(eq(webhooks.workspace, actor.workspace))
    .orderBy(asc(webhooks.id));
  return rows.map(({ id, format, target, events }) => ({
    id,
    format,
    target: format === "email" ? target : new URL(target).origin,
    events,
  }));
}

export async function deleteWebhook(ctx: Context, input: unknown): Promise<void> {
  await manage(ctx, [], async (_, tx) => {
    await tx.delete(webhooks).where(eq(webhooks.id, await findWebhook(ctx, input, tx)));
  });
}

/** Queues a message that goes the way of any other. */
export async function testWebhook(ctx: Context, input: unknown): Promise<void> {
  await manage(ctx, [], async (_, tx) => {
    const webhook = await findWebhook(ctx, input, tx);
    await tx.insert(deliveries).values({ webhook, type: "test", at: sql`now()` });
  });
}

/** The latest, newest first. */
export async function listDeliveries(
  ctx: Context,
  input: { id: string },
): Promise<z.output<typeof deliveryView>[]> {
  const { id, type, at, status, attempts, result, webhook } = deliveries;
  return ctx.db
    .select({ id, type, at, status, attempts, result })
    .from(deliveries)
    .where(eq(webhook, await findWebhook(ctx, input, ctx.db)))
    .orderBy(desc(id))
    .limit(LOG_LENGTH);
}

async function findWebhook({ actor }: Context, input: unknown, db: Queryable): Promise<string> {
  requirePermission(actor.role, "manage");
  const { id } = parseInput(byId, input);
  if (await db.$count(webhooks, and(eq(webhooks.workspace, actor.workspace), eq(webhooks.id, id)))) return id;
  throw new Problem("not_found", "There is no such webhook.");
}
