import { nameOf } from "@/lib/chap/envelope";
import type { deliveries } from "@/lib/db/schema";
import { clip } from "@/lib/text/clip";
import { spellOut } from "@/lib/text/reveal";

export type Delivery = typeof deliveries.$inferSelect;

const MAX_LINES = 10;
const TEST = "This is a test message from Countersign.";

export function jsonMessage({ type, at, news }: Delivery, baseUrl: string): string {
  const data = news ? { ...news, url: `${baseUrl}/reviews/${news.review_id}` } : {};
  return JSON.stringify({ type, timestamp: at, data });
}

/** In code spans, chat servers make no links and no mentions of what an agent has called its tool. */
export function slackMessage(batch: readonly Delivery[], baseUrl: string): string {
  const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "'" };
  const asCode = (name: string): string =>
    `\`${name.replace(/[&<>`]/g, (each) => entities[each as keyof typeof entities])}\``;
  return JSON.stringify({ text: summarise(batch, baseUrl, asCode), unfurl_links: false });
}

/** The subject holds nothing that an agent wrote. */
export function emailMessage(batch: readonly Delivery[], baseUrl: string): { subject: string; text: string } {
  const waiting = batch.filter(({ type }) => type === "review.opened").length;
  const news =
    waiting === 0
      ? "news of your reviews"
      : waiting === 1
        ? "a call needs review"
        : `${waiting} calls need review`;
  const workspace = batch.find((each) => each.news)?.news?.workspace;
  const subject = workspace ? `Countersign ${workspace}: ${news}` : "Countersign: a test";
  return { subject, text: summarise(batch, baseUrl, JSON.stringify) };
}

function summarise(batch: readonly Delivery[], baseUrl: string, quote: (name: string) => string): string {
  const say = (name: string): string => quote(clip(spellOut(name).replace(/\s+/g, " "), 80));
  const lines = batch.slice(0, MAX_LINES).map(({ type, news }) => {
    if (!news) return TEST;
    const { tool, agent, status, risk, by, review_id } = news;
    const ending =
      status === "unreviewed"
        ? "went back to its agent"
        : `was ${status}${by ? ` by ${say(nameOf(by))}` : ""}`;
    const what = type === "review.opened" ? `needs review${risk ? ` (${risk} risk)` : ""}` : ending;
    return `${say(tool)} from ${say(nameOf(agent))} ${what}: ${baseUrl}/reviews/${review_id}`;
  });
  const more = batch.length - lines.length;
  return [...lines, ...(more > 0 ? [`And ${more} more: ${baseUrl}/reviews`] : [])].join("\n");
}
