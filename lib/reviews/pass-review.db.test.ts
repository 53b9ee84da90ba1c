import { expect, test } from "vitest";
import { createTestWorkspace } from "@/test/workspace";
import { abstainFromReview, askColleague } from "./pass-review";

const reviewers = ["sam", "kim", "ada", "ida"].map((name) => `human:${name}@example.org`);
const rule = { name: "Two", action: "review", approvals: 2, reviewers, expires_in: 600 };
const reason = "Not my area";

test("an abstention reopens the call with its votes, rules and deadline", async () => {
  const ws = await createTestWorkspace([rule]);
  const review = await ws.submit();
  await ws.kim.decide(review, { decision: "approve" });
  expect(await abstainFromReview(await ws.sam.context(), review.id, { reason })).toMatchObject({
    ...{ status: "pending", digest: review.digest, deadline: review.deadline },
    ...{ approvers: [ws.kim.participant], approvals_missing: 1 },
  });
  expect((await ws.envelopesOf(review)).slice(-2)).toMatchObject([
    { method: "abstain.declare", params: { from: ws.sam.participant, reason } },
    { method: "review.request" },
  ]);
  expect((await ws.lee.decide(review, { decision: "approve" })).status).toBe(403);
  expect((await ws.sam.decide(review, { decision: "approve" })).body.status).toBe("approved");
});

test("only a colleague who could add a vote can be asked", async () => {
  const ws = await createTestWorkspace([rule]);
  const review = await ws.submit();
  const sam = await ws.sam.context();
  const ask = ({ participant: colleague }) => askColleague(sam, review.id, { reason, colleague });
  await ws.admin.decide(review, { decision: "approve" });
  for (const other of [
    ws.sam,
    ws.lee,
    ws.auditor,
    ws.admin,
    ws.agent,
    { participant: "human:no@example.org" },
  ]) {
    await expect(ask(other)).rejects.toThrow("cannot add a vote");
  }

  expect(await ask(ws.kim)).toMatchObject({ status: "pending", approvals_missing: 1 });
  expect((await ws.envelopesOf(review)).slice(3)).toMatchObject([
    { method: "review.request", params: { to: [ws.kim.participant], comment: reason } },
  ]);
});

test.each([abstainFromReview, askColleague])("%o takes a reason, a say and an open call", async (pass) => {
  const ws = await createTestWorkspace([rule]);
  const review = await ws.submit();
  const codeFor = async (person, reason) =>
    pass(await person.context(), review.id, { reason, colleague: ws.kim.participant }).catch(
      ({ code }) => code,
    );
  expect(await codeFor(ws.sam, " ")).toBe("invalid_input");
  for (const other of [ws.lee, ws.auditor, ws.agent]) expect(await codeFor(other, reason)).toBe("forbidden");
  await ws.admin.decide(review, { decision: "deny", rationale: "No" });
  expect(await codeFor(ws.sam, reason)).toBe("not_pending");
});
