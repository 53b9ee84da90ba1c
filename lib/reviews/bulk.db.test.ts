import { expect, test } from "vitest";
import { call, createTestWorkspace } from "@/test/workspace";
import { decideInBulk, offerBulk } from "./bulk";
import { abstainFromReview } from "./pass-review";

const forKind = (kind, rule) => ({
  name: `Kind ${kind}`,
  action: "review",
  when: [{ path: "/kind", op: "eq", value: kind }],
  ...rule,
});

test("every flagged call is left out, with its reason", async () => {
  const ws = await createTestWorkspace([
    forKind("risky", { risk: "high" }),
    forKind("kim's", { reviewers: ["human:kim@example.org"] }),
    forKind("double", { approvals: 2 }),
  ]);
  const sam = await ws.sam.context();
  const submit = (n, more = {}) => ws.submit({ kind: "plain", n, ...more });
  await ws.kim.decide(await submit(0), { decision: "deny", rationale: "No" });
  await ws.submit(undefined, { approvals: [call({ kind: "plain" }, "c1", "refund")] });
  const plain = await submit(1);
  const flagged = {
    "Denied before": await submit(0),
    "Repeats a recent call": await submit(1),
    "Hidden characters, mixed scripts or padding": await submit("\u200b"),
    "Too long for a table": await submit("x".repeat(2000)),
    "High risk": await submit(2, { kind: "risky" }),
    "For other reviewers": await submit(3, { kind: "kim's" }),
    "You have approved it": await submit(4, { kind: "double" }),
    "A rule could not be evaluated": await submit(5, { kind: 7 }),
    "A colleague edited it, abstained or asked": await submit(6),
    "Wants a result": await ws.submit(undefined, { approvals: [], calls: [call({ kind: "plain" })] }),
  };
  await ws.sam.decide(flagged["You have approved it"], { decision: "approve" });
  const passed = flagged["A colleague edited it, abstained or asked"];
  await abstainFromReview(await ws.kim.context(), passed.id, { reason: "Unsure" });

  const { calls, leftOut } = await offerBulk(sam, { tool: "transfer" });
  expect(calls).toMatchObject([{ id: plain.id, digest: plain.digest }]);
  expect(leftOut).toMatchObject(Object.entries(flagged).map(([reason, { id }]) => ({ id, reason })));
});

test("so is one that history finds unusual", async () => {
  const ws = await createTestWorkspace();
  for (let i = 0; i < 5; i++) {
    await ws.sam.decide(await ws.submit({ amount: 100 + i, to: "a" }), { decision: "approve" });
  }
  await ws.submit({ amount: 9000, to: "a" });
  await ws.submit({ amount: 90, to: "b" });
  const { leftOut } = await offerBulk(await ws.sam.context(), { tool: "transfer" });
  expect(leftOut.map(({ reason }) => reason)).toEqual([
    "Holds an unusually large number",
    "Holds a new value",
  ]);
});

test("each call gets an entry of its own, and one that was lost or changed fails alone", async () => {
  const ws = await createTestWorkspace([forKind("double", { approvals: 2 })]);
  const kinds = ["a", "double", "b", "double"];
  const calls = await Promise.all(kinds.map((kind, n) => ws.submit({ kind, n })));
  await ws.kim.decide(calls[2], { decision: "deny", rationale: "No" });
  await ws.kim.decide(calls[3], { decision: "edit", args: { kind: "double" }, rationale: "Changed" });

  expect(await decideInBulk(await ws.sam.context(), { decision: "approve", calls, tags: ["batch"] })).toEqual(
    [
      { id: calls[2].id, reason: expect.stringContaining("already denied by kim") },
      { id: calls[3].id, reason: expect.stringContaining("has changed this call") },
    ],
  );
  for (const review of calls.slice(0, 2)) {
    expect((await ws.envelopesOf(review)).slice(2)).toMatchObject([
      { method: "decide.approve", params: { approved_artefact_digest: review.digest, tags: ["batch"] } },
    ]);
  }
  expect((await ws.sam.get(`/reviews/${calls[1].id}`)).body.status).toBe("pending");
});

test("a denial still takes a rationale, and an auditor still has no say", async () => {
  const ws = await createTestWorkspace();
  const calls = [await ws.submit()];
  const reasons = async (person, decision) => decideInBulk(await person.context(), { decision, calls });
  expect(await reasons(ws.sam, "deny")).toMatchObject([{ reason: expect.stringContaining("rationale") }]);
  expect(await reasons(ws.auditor, "approve")).toMatchObject([{ reason: expect.stringContaining("Only") }]);
});
