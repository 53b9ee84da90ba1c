import { listKeys } from "@/lib/access/keys";
import { listPeople } from "@/lib/access/list-members";
import { getAnchoring } from "@/lib/anchoring/read-anchors";
import { countMatches, listEntries } from "@/lib/audit/browse-chain";
import { getEntry, getStory } from "@/lib/audit/get-entry";
import { listEntryChoices } from "@/lib/audit/list-entry-choices";
import { getLeaves, getRange, getSeal } from "@/lib/audit/read-chain";
import { verifyChain } from "@/lib/audit/verify-chain";
import type { Context } from "@/lib/context";
import { getInsights } from "@/lib/insights/get-insights";
import { getBackground } from "@/lib/memory/get-background";
import { listMemories, listMemoryChoices } from "@/lib/memory/list-memories";
import { listDeliveries, listWebhooks } from "@/lib/notify/webhooks";
import { offerBulk } from "@/lib/reviews/bulk";
import { getReviewDetail } from "@/lib/reviews/get-review-detail";
import { getStatus } from "@/lib/reviews/get-status";
import { listFilterChoices, listQueue } from "@/lib/reviews/list-queue";
import { listTags } from "@/lib/reviews/list-tags";
import { watchReview } from "@/lib/reviews/watch-review";

/** What the dashboard reads: on the server for a page's first paint, and over HTTP after that. */
const QUERIES = {
  status: getStatus,
  queue: listQueue,
  filterChoices: listFilterChoices,
  review: getReviewDetail,
  background: getBackground,
  watch: watchReview,
  tags: listTags,
  bulk: offerBulk,
  people: listPeople,
  keys: listKeys,
  webhooks: listWebhooks,
  deliveries: listDeliveries,
  entries: listEntries,
  matches: countMatches,
  entryChoices: listEntryChoices,
  entry: getEntry,
  story: getStory,
  insights: getInsights,
  memories: listMemories,
  memoryChoices: listMemoryChoices,
  verdict: verifyChain,
  seal: getSeal,
  anchoring: getAnchoring,
  leaves: getLeaves,
  range: getRange,
};

export type QueryName = keyof typeof QUERIES;
export type QueryInput<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[1];
export type QueryData<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;

export function isQueryName(name: string): name is QueryName {
  return Object.hasOwn(QUERIES, name);
}

/** Each operation checks its own input, so it is safe to pass on whatever a browser sent. */
export async function runQuery<Name extends QueryName>(
  ctx: Context,
  name: Name,
  input: QueryInput<Name>,
): Promise<QueryData<Name>> {
  const operation = QUERIES[name] as (ctx: Context, input: unknown) => Promise<QueryData<Name>>;
  return operation(ctx, input);
}
