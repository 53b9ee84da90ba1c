import { expect, test } from "vitest";
import { canVote } from "./can-vote";

test("nobody is offered a vote on their own work", () => {
  const review = { status: "pending", agent: "human:sam", requirements: [{ approvals: 1 }], approvers: [] };
  expect(canVote(review, { participant: "human:sam", role: "reviewer" })).toBe(false);
  expect(canVote(review, { participant: "human:kim", role: "reviewer" })).toBe(true);
});
