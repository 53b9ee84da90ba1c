import { reviews } from "@/lib/db/schema";
import type { ReviewRow } from "@/lib/ledger/projection";

const { id, seq, tool, agent, status, state, wants, risk, preview, createdAt, deadline } = reviews;
const { requirements, approvers, steps, closedSeq, run, relay } = reviews;

/** What a list shows of a review. It leaves out the arguments, which may run to a megabyte. */
export const SUMMARY = {
  ...{ id, seq, tool, agent, status, state, wants, risk, preview, createdAt, deadline },
  ...{ requirements, approvers, steps, closedSeq, run, relay },
};

export type ReviewSummary = Pick<ReviewRow, keyof typeof SUMMARY>;
