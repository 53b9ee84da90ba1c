import { expect, test } from "vitest";
import { verifyFile } from "@/lib/proof/verify-file";
import { call, createTestWorkspace, tamper } from "@/test/workspace";

const ARGS = { amount: 100, to: "acct-7" };
const claim = (agent, { id }, claimant = "first") => agent.post(`/reviews/${id}/claim`, { claimant });
const report = (agent, { id }, more = {}) =>
  agent.post(`/reviews/${id}/outcome`, { status: "succeeded", args: ARGS, ...more });
const fully = async (ws) => (await ws.auditor.get("/chain/verify?full=true")).body;

async function approvedCall(args: unknown = ARGS) {
  const ws = await createTestWorkspace();
  const review = await ws.submit(args);
  await ws.sam.decide(review, { decision: "approve" });
  return { ws, review };
}

test("of many claimants one wins, and may ask again until it has reported", async () => {
  const { ws, review } = await approvedCall();
  const claimants = Array.from({ length: 10 }, (_, i) => `worker-${i}`);
  const answers = await Promise.all(claimants.map((claimant) => claim(ws.agent, review, claimant)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(9).fill(409)]);

  const winner = claimants[answers.findIndex(({ status }) => status === 200)];
  expect((await claim(ws.agent, review, winner)).body.run).toMatchObject({ status: "unknown" });
  expect(await fully(ws)).toMatchObject({ ok: true });
  for (const _ of ["report", "repeat"])
    expect((await report(ws.agent, review)).body.run.status).toBe("succeeded");
  expect((await claim(ws.agent, review, winner)).body.code).toBe("already_claimed");
  expect((await report(ws.agent, review, { status: "failed" })).status).toBe(409);
  expect((await ws.envelopesOf(review)).slice(-3).map(({ method }) => method)).toEqual([
    "decide.approve",
    "countersign.claim",
    "countersign.outcome",
  ]);
});

test("only its own agent claims a call, only once it is approved, and not during a stop", async () => {
  const { ws, review } = await approvedCall();
  const [pending, denied] = [await ws.submit(), await ws.submit()];
  await ws.sam.decide(denied, { decision: "deny", rationale: "No" });
  const asked = await ws.submit(undefined, { approvals: [], calls: [call()] });
  await ws.sam.decide(asked, { decision: "answer", result: 1 });
  for (const other of [pending, denied, asked]) {
    expect((await claim(ws.agent, other)).body.code).toBe("not_approved");
    expect((await report(ws.agent, other)).body.code).toBe("not_approved");
  }
  expect((await claim(ws.otherAgent, review)).status).toBe(404);
  expect((await claim(ws.admin, review)).status).toBe(403);
  await ws.admin.put(`${ws.base}/stop`, { reason: "Incident" });
  expect((await claim(ws.agent, review)).body.code).toBe("stopped");
});

test("100 approved and 50 run: both are kept, and every reader is told", async () => {
  const { ws, review } = await approvedCall();
  await claim(ws.agent, review);
  const { body } = await report(ws.agent, review, { args: { ...ARGS, amount: 50 }, result: { fee: 0.25 } });
  expect(body).toMatchObject({ args: ARGS, run: { args_differ: true } });

  const flagged = (await ws.auditor.get("/chain/export?ran=differed")).body.audit;
  expect(flagged).toMatchObject([
    { envelope: { params: { args: { amount: 50 }, numbers: ["/result/fee"] } } },
  ]);
  const receipt = await verifyFile([
    Buffer.from((await ws.auditor.get(`/reviews/${review.id}/receipt`)).text),
  ]);
  for (const verdict of [receipt, await fully(ws)])
    expect(verdict).toMatchObject({
      ok: true,
      summary: expect.stringContaining("other arguments than were approved"),
    });
});

test.each([
  ['{"rate":0.1,"n":1.0,"id":2512292042121000001}', false],
  ['{"rate":0.1,"n":1,"id":2512292042121000000}', true],
  ['{"rate":"0.10","n":1,"id":2512292042121000001}', true],
])("numbers are compared by exact value: %s", async (ran, differs) => {
  const { ws, review } = await approvedCall('{"id":2512292042121000001,"n":1,"rate":0.10}');
  const { body } = await ws.agent.post(`/reviews/${review.id}/outcome`, `{"status":"failed","args":${ran}}`);
  expect(body.run).toMatchObject({ status: "failed", args_differ: differs });
  expect(await fully(ws)).toMatchObject({ ok: true });
});

test.each([
  ["a claim erased, to run it again", "null", false],
  ["an outcome erased", "null", true],
  ["a failure made a success", "replace(run, 'failed', 'succeeded')", true],
])("a full check finds %s", async (_, run, reported) => {
  const { ws, review } = await approvedCall();
  await claim(ws.agent, review);
  if (reported) await report(ws.agent, review, { status: "failed" });
  await tamper(`update reviews set run = ${run} where id = '${review.id}'`);
  expect((await fully(ws)).code).toBe("table_mismatch");
});
