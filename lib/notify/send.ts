import { Webhook } from "standardwebhooks";
import type { Services } from "@/lib/context";
import type { webhooks } from "@/lib/db/schema";
import { isProblem } from "@/lib/problem";
import { sendMail } from "./mail";
import { type Delivery, emailMessage, jsonMessage, slackMessage } from "./messages";
import { post } from "./post";
import { signingSecret } from "./webhooks";

export type WebhookRow = typeof webhooks.$inferSelect;
export type Batch = [Delivery, ...Delivery[]];

export interface Attempt {
  delivered: boolean;
  /** For the log. It never quotes the receiver's answer. */
  result: string;
}

const TIME_LIMIT_MS = 10_000;

/** Sends one message: a single event to a program, or a digest of many to people. */
export async function send(
  services: Services,
  webhook: WebhookRow,
  batch: Batch,
  stop: AbortSignal,
): Promise<Attempt> {
  try {
    return await (webhook.format === "email" ? sendEmail : sendHttp)(services, webhook, batch, stop);
  } catch (error) {
    if (isProblem(error)) return { delivered: false, result: error.message };
    const { name, code } = error as NodeJS.ErrnoException;
    return { delivered: false, result: name === "AbortError" ? "No answer in time" : (code ?? name) };
  }
}

async function sendHttp(
  { url, secret, notify }: Services,
  { id, format, target }: WebhookRow,
  batch: Batch,
  stop: AbortSignal,
): Promise<Attempt> {
  const body = format === "json" ? jsonMessage(batch[0], url) : slackMessage(batch, url);
  // With its time, an id stays unique even after a restore has wound the numbering back.
  const [messageId, now] = [`msg_${batch[0].id}_${Date.parse(batch[0].at)}`, new Date()];
  const headers = {
    "webhook-id": messageId,
    "webhook-timestamp": `${Math.floor(now.getTime() / 1000)}`,
    "webhook-signature": new Webhook(signingSecret(secret, id)).sign(messageId, now, body),
  };
  const status = await post(target, { body, headers, signal: stop, timeLimitMs: TIME_LIMIT_MS }, notify);
  return { delivered: status >= 200 && status < 300, result: `HTTP ${status}` };
}

async function sendEmail(
  { url, notify: { smtp } }: Services,
  { target }: WebhookRow,
  batch: Batch,
): Promise<Attempt> {
  if (!smtp) return { delivered: false, result: "COUNTERSIGN_SMTP_URL is not set" };
  await sendMail(smtp, { to: target, ...emailMessage(batch, url) });
  return { delivered: true, result: "Accepted" };
}
