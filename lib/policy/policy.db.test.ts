import { describe, expect, test } from "vitest";
import { awaitRequest } from "@/lib/reviews/get-request";
import { call, createTestWorkspace } from "@/test/workspace";
import { getPolicy } from "./get-policy";
import { previewPolicy } from "./preview-policy";
import { setPolicy } from "./set-policy";
import { resumeReleases, stopReleases } from "./stop-releases";

const [SAM, KIM, LEE] = ["sam", "kim", "lee"].map((name) => `human:${name}@example.org`);
const above = (value) => [{ path: "/amount", op: "gt", value }];
const large = { name: "Large", action: "review", when: above(1000), approvals: 2 };
const allowAll = { name: "The rest", action: "allow" };
const approve = { decision: "approve" };
const deny = { decision: "deny", rationale: "No" };
const editTo = (amount) => ({ decision: "edit", args: { amount }, rationale: "Changed" });

test("a rule allows or denies at once, in its own name", async () => {
  const ws = await createTestWorkspace([{ name: "Huge", action: "deny", when: above(5000) }, allowAll]);
  expect(await ws.results(await ws.submit({ amount: 5000 }))).toMatchObject({
    approvals: { c1: { kind: "tool-approved" } },
    metadata: { c1: { approver: "service:policy" } },
  });
  for (const args of ['{"amount":5000.0000000000000001}', { amount: "9000" }, {}]) {
    expect((await ws.results(await ws.submit(args))).approvals.c1.message).toMatch(
      /^Denied by the rule "Huge"/,
    );
  }
  expect((await ws.submit(undefined, { approvals: [], calls: [call()] })).status).toBe("pending");
});

test("a rule's digits survive being saved", async () => {
  const ws = await createTestWorkspace();
  const when = '[{"path":"/id","op":"eq","value":2512292042121000001}]';
  await ws.admin.put(`${ws.base}/policy`, `{"rules":[{"name":"One","action":"allow","when":${when}}]}`);
  expect((await ws.submit('{"id":2512292042121000001}')).status).toBe("approved");
  expect((await ws.submit('{"id":2512292042121000002}')).status).toBe("pending");
});

describe("a quorum", () => {
  test("takes different people, each once, and one denial ends it", async () => {
    const ws = await createTestWorkspace([large]);
    const [review, doomed] = [await ws.submit({ amount: 2000 }), await ws.submit({ amount: 3000 })];
    const twice = await Promise.all([ws.sam.decide(review, approve), ws.sam.decide(review, approve)]);
    expect(twice.map(({ body }) => body.code ?? body.status).sort()).toEqual(["already_voted", "pending"]);
    expect((await ws.kim.decide(review, approve)).body).toMatchObject({
      status: "approved",
      approvers: [SAM, KIM],
    });

    await ws.sam.decide(doomed, approve);
    expect((await ws.kim.decide(doomed, deny)).body.status).toBe("denied");
  });

  test("of named reviewers shuts out the rest, admins too, and records their attempts", async () => {
    const ws = await createTestWorkspace([{ ...large, reviewers: ["Sam@Example.org", KIM] }]);
    const review = await ws.submit({ amount: 2000 });
    for (const decision of [approve, deny, editTo(1)]) {
      expect((await ws.admin.decide(review, decision)).status).toBe(403);
    }
    const attempts = (await ws.envelopesOf(review)).filter(({ method }) => method === "countersign.refused");
    expect(attempts.map(({ params }) => params.attempted)).toEqual(["approve", "deny", "edit"]);
    await ws.sam.decide(review, approve);
    expect((await ws.kim.decide(review, approve)).body.status).toBe("approved");
  });

  test("of every candidate must be met", async () => {
    const ws = await createTestWorkspace([
      { ...large, approvals: 1, reviewers: [SAM] },
      { name: "Any", action: "review", reviewers: [KIM] },
    ]);
    const review = await ws.submit({ amount: "9000" });
    expect((await ws.kim.decide(review, approve)).body.status).toBe("pending");
    expect((await ws.sam.decide(review, approve)).body.status).toBe("approved");
  });

  test("outlasts the rule that asked for it", async () => {
    const ws = await createTestWorkspace([large]);
    const review = await ws.submit({ amount: 2000 });
    await ws.admin.put(`${ws.base}/policy`, { rules: [allowAll] });
    expect((await ws.sam.decide(review, approve)).body.status).toBe("pending");
  });
});

describe("an edit", () => {
  test("voids earlier votes, and does not shed the old arguments' rule", async () => {
    const ws = await createTestWorkspace([large, allowAll]);
    const review = await ws.submit({ amount: 2000 });
    await ws.sam.decide(review, approve);
    const edited = (await ws.kim.decide(review, editTo(5))).body;
    expect(edited).toMatchObject({ status: "pending", approvers: [KIM] });
    expect((await ws.lee.decide(review, approve)).body.code).toBe("stale_digest");
    expect((await ws.kim.decide(edited, approve)).body.code).toBe("already_voted");
    await ws.sam.decide(edited, approve);
    expect((await ws.results(review)).approvals.c1.override_args).toEqual({ amount: 5 });
  });

  test.each([9000, "9000"])("to %j takes on the new arguments' rule and deadline", async (amount) => {
    const ws = await createTestWorkspace([{ ...large, reviewers: [KIM, LEE], expires_in: 600 }]);
    const edited = (await ws.sam.decide(await ws.submit({ amount: 5 }), editTo(amount))).body;
    expect(edited).toMatchObject({ status: "pending", approvals_missing: 2, deadline: expect.any(String) });
    expect((await ws.kim.decide(edited, approve)).body.status).toBe("pending");
    expect((await ws.lee.decide(edited, approve)).body.status).toBe("edited");
  });

  test("that a deny rule matches is refused, and leaves no trace", async () => {
    const ws = await createTestWorkspace([{ name: "Huge", action: "deny", when: above(5000) }]);
    const review = await ws.submit({ amount: 5 });
    expect((await ws.sam.decide(review, editTo(9000))).body.code).toBe("denied_by_rule");
    expect(await ws.envelopesOf(review)).toHaveLength(2);
  });
});

test("the deadline is the earlier of the rule's and the agent's", async () => {
  const ws = await createTestWorkspace([{ ...large, expires_in: 600 }]);
  const allowed = async (amount, expires_in?) => {
    const { deadline, created_at } = await ws.submit({ amount }, { expires_in });
    return deadline && (Date.parse(deadline) - Date.parse(created_at)) / 1000;
  };
  expect([await allowed(2000, 9000), await allowed(2000, 60), await allowed(5)]).toEqual([600, 60, null]);
});

test("the stop switch holds every release, lets denials through, and is on the chain", async () => {
  const ws = await createTestWorkspace([{ ...large, approvals: 1 }, allowAll]);
  const admin = await ws.admin.context();
  const uncollected = await ws.submit({ amount: 5 });
  await expect(stopReleases(await ws.sam.context(), { reason: "Mine" })).rejects.toThrow("Only an admin");
  await stopReleases(admin, { reason: "Incident" });

  const review = await ws.submit({ amount: 6 });
  expect(review.status).toBe("pending");
  for (const decision of [approve, editTo(1)]) {
    expect((await ws.sam.decide(review, decision)).body.code).toBe("stopped");
  }
  await ws.sam.decide(review, deny);
  expect((await ws.results(review)).approvals.c1.kind).toBe("tool-denied");
  expect(await ws.results(uncollected)).toBeUndefined();

  const poll = awaitRequest(await ws.agent.context(), uncollected.request_id, { seconds: 600 });
  await expect(resumeReleases(await ws.sam.context())).rejects.toThrow("Only an admin");
  await resumeReleases(admin);
  expect((await poll).results.approvals.c1.kind).toBe("tool-approved");
  const byAdmin = (await ws.chain()).filter(({ envelope }) => envelope.params.from === ws.admin.participant);
  expect(
    byAdmin.map(({ envelope }) => envelope.method).filter((method) => /^countersign/.test(method)),
  ).toEqual(["countersign.stop", "countersign.resume"]);
});

describe("saving rules", () => {
  test.each([
    { wehn: [] },
    { when: above("1,000") },
    { when: [{ path: "amount", op: "eq", value: 1 }] },
    { when: [{ path: "/to", op: "in", value: [] }] },
    { approvals: 0 },
    { reviewers: [SAM, "SAM@example.org"] },
    { action: "allow" },
    { agent: "payer" },
  ])("refuses %j", async (change) => {
    const ws = await createTestWorkspace();
    expect((await ws.admin.put(`${ws.base}/policy`, { rules: [{ ...large, ...change }] })).status).toBe(422);
  });

  test("is for admins, who cannot overwrite a change that they have not seen", async () => {
    const ws = await createTestWorkspace();
    const admin = await ws.admin.context();
    const { digest } = await getPolicy(admin);
    await expect(getPolicy(await ws.agent.context())).rejects.toMatchObject({ code: "forbidden" });
    expect((await ws.sam.put(`${ws.base}/policy`, { rules: [] })).status).toBe(403);
    await setPolicy(admin, { rules: [large], digest });
    await expect(setPolicy(admin, { rules: [], digest })).rejects.toMatchObject({ code: "stale_policy" });
    expect((await ws.chain()).at(-1).envelope.params).toMatchObject({
      from: ws.admin.participant,
      rules: [large],
    });
  });
});

test("the preview judges calls as they were proposed, puts regrets first, and saves nothing", async () => {
  const ws = await createTestWorkspace([large]);
  const admin = await ws.admin.context();
  const [edited, waiting] = [await ws.submit({ amount: 900 }), await ws.submit({ amount: 5 })];
  await ws.sam.decide(edited, editTo(950));
  await ws.submit({ amount: 2000 });

  const rules = [
    { name: "Mistyped", action: "deny", tool: "tranfser" },
    { ...large, name: "Renamed" },
    { name: "Small", action: "allow", when: [{ path: "/amount", op: "lte", value: 900 }] },
  ];
  expect(await previewPolicy(admin, { rules })).toMatchObject({
    ...{ tried: 3, changed: 2, regrettable: 1, idle: ["Mistyped"] },
    examples: [
      { id: edited.id, before: { action: "review" }, after: { action: "allow" } },
      { id: waiting.id },
    ],
  });
  expect((await getPolicy(admin)).rules).toEqual([large]);
  await expect(previewPolicy(await ws.sam.context(), { rules })).rejects.toMatchObject({ code: "forbidden" });
});
