import { and, eq, isNotNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { given } from "@/lib/audit/summaries/postings";
import { RISKS } from "@/lib/chap/quorum";
import { STATUSES } from "@/lib/chap/task";
import { reviews } from "@/lib/db/schema";
import { holdsWords } from "@/lib/db/words";
import { label, wholeNumber } from "@/lib/input";

/** Without the keys that every artefact has, or a search for "id" would find them all. */
export const SEARCHED = sql`replace(replace(replace(${reviews.artefact}, '"tool":', ''), '"args":', ''), '"tool_call_id":', '')`;

/** The same names as in the page's address. */
export const queueFilters = z.object({
  view: z.enum(["pending", "history"]).default("pending"),
  q: z.string().trim().max(500).optional(),
  tool: label(256).optional(),
  agent: label(300).optional(),
  risk: z.enum(RISKS).optional(),
  status: z.enum(STATUSES).optional(),
  /** Older than this many minutes. */
  age: wholeNumber.max(10_000_000).optional(),
  order: z.enum(["oldest", "newest"]).optional(),
});

/** What calls are filtered by, under the names of the filters. */
export const CALL_FACETS = {
  tool: reviews.tool,
  agent: reviews.agent,
  risk: reviews.risk,
  status: reviews.status,
};

export type QueueFilters = { [Name in keyof z.input<typeof queueFilters>]?: string };

export function matching(workspace: string, filters: z.output<typeof queueFilters>): SQL | undefined {
  const { view, q, age } = filters;
  return and(
    eq(reviews.workspace, workspace),
    view === "pending" ? eq(reviews.status, "pending") : isNotNull(reviews.closedSeq),
    ...given(CALL_FACETS, filters).map(({ facet, value }) => eq(facet, value)),
    age ? lt(reviews.createdAt, new Date(Date.now() - age * 60_000).toISOString()) : undefined,
    // Taking the keys out costs more than the search. It joins text only after one of these characters.
    holdsWords(reviews.artefact, q?.replace(/[{,\\"]/g, " ")),
    holdsWords(SEARCHED, q),
  );
}
