import { expect, test } from "vitest";
import { newId } from "@/lib/access/tokens";
import { call, caller, createTestWorkspace, operator, router } from "@/test/workspace";

const newcomer = () => ({ email: `${newId("new")}@example.org`, name: "New", role: "reviewer" });
const CALLERS = ["agent", "otherAgent", "sam", "auditor", "admin", "operator", "outsider", "nobody"];

// The outsider is the admin of another workspace; nobody holds a key that was never made.
// biome-ignore format: a table
test.each([
  //                     agent other sam  audit admin oper  outs  nobody
  ["submit",             [201, 201,  403, 403,  403,  403,  403,  401], (who) => who.post("/requests", { approvals: [call()] })],
  ["read a request",     [200, 404,  200, 200,  200,  403,  404,  401], (who, review) => who.get(`/requests/${review.request_id}`)],
  ["read a review",      [200, 404,  200, 200,  200,  403,  404,  401], (who, review) => who.get(`/reviews/${review.id}`)],
  ["cancel",             [200, 404,  403, 403,  403,  403,  404,  401], (who, review) => who.post(`/requests/${review.request_id}/cancel`)],
  ["decide",             [403, 404,  200, 403,  200,  403,  404,  401], (who, review) => who.decide(review, { decision: "approve" })],
  ["verify",             [403, 403,  200, 200,  200,  403,  200,  401], (who) => who.get("/chain/verify")],
  ["export",             [403, 403,  200, 200,  200,  403,  200,  401], (who) => who.get("/chain/export")],
  ["make a workspace",   [403, 403,  403, 403,  403,  201,  403,  401], (who) => who.post("/workspaces", { id: newId("wsp") })],
  ["invite",             [403, 403,  403, 403,  201,  201,  404,  401], (who, _, ws) => who.post(`${ws.base}/members`, newcomer())],
  ["set a password",     [403, 403,  403, 403,  403,  201,  404,  401], (who, _, ws) => who.post(`${ws.base}/members`, { ...newcomer(), password: "correct horse" })],
  ["make an agent key",  [403, 403,  403, 403,  201,  201,  404,  401], (who, _, ws) => who.post(`${ws.base}/keys`, { participant: "agent:payer" })],
  ["make sam's key",     [403, 403,  201, 403,  403,  201,  404,  401], (who, _, ws) => who.post(`${ws.base}/keys`, { participant: ws.sam.participant })],
  ["revoke kim's key",   [403, 403,  403, 403,  204,  404,  404,  401], (who, _, ws) => who.delete(`${ws.base}/keys/${ws.kim.keyId}`)],
  ["read the rules",     [403, 403,  200, 200,  200,  200,  404,  401], (who, _, ws) => who.get(`${ws.base}/policy`)],
  ["set the rules",      [403, 403,  403, 403,  200,  200,  404,  401], (who, _, ws) => who.put(`${ws.base}/policy`, { rules: [] })],
  ["stop releases",      [403, 403,  403, 403,  204,  204,  404,  401], (who, _, ws) => who.put(`${ws.base}/stop`, { reason: "Drill" })],
  ["resume releases",    [403, 403,  403, 403,  204,  204,  404,  401], (who, _, ws) => who.delete(`${ws.base}/stop`)],
])("who may %s", async (_, expected, attempt) => {
  const ws = await createTestWorkspace();
  const callers = { ...ws, operator, outsider: (await createTestWorkspace()).admin, nobody: caller("csk_unknown") };
  const statuses = [];
  for (const name of CALLERS) statuses.push((await attempt(callers[name], await ws.submit(), ws)).status);
  expect(statuses).toEqual(expected);
});

test("an agent's pending list holds its own calls only", async () => {
  const ws = await createTestWorkspace();
  await ws.submit();
  const counts = [ws.agent, ws.otherAgent, ws.auditor].map(
    async (who) => (await who.get("/pending")).body.reviews.length,
  );
  expect(await Promise.all(counts)).toEqual([1, 0, 1]);
});

test("an attempt to decide without the right to goes on the chain", async () => {
  const ws = await createTestWorkspace();
  const review = await ws.submit();
  await ws.agent.decide(review, { decision: "approve" });
  expect((await ws.envelopesOf(review)).slice(2)).toMatchObject([
    { method: "countersign.refused", params: { from: "agent:payer", attempted: "approve" } },
  ]);
});

test("a revoked key stops working at once, and no key is ever on the chain", async () => {
  const ws = await createTestWorkspace();
  expect((await operator.delete(`${ws.base}/keys/${ws.agent.keyId}`)).status).toBe(204);
  expect((await ws.agent.get("/pending")).body.code).toBe("unauthenticated");
  const chain = await ws.chain();
  expect(chain.at(-1).envelope).toMatchObject({
    method: "countersign.revoke_key",
    params: { key_id: ws.agent.keyId },
  });
  expect(JSON.stringify(chain)).not.toContain("csk_");
});

test.each([
  "service:policy",
  "service:operator",
  "human:stranger@example.org",
  "workspace:all",
  "agent:two words",
])("nobody gets a key for %s", async (participant) => {
  const ws = await createTestWorkspace();
  expect((await operator.post(`${ws.base}/keys`, { participant })).status).toBe(422);
});

test.each(["/nowhere", "/reviews/%00", "/requests/%00", "/workspaces/%00/policy"])(
  "%s is a plain 404",
  async (path) => {
    const { sam } = await createTestWorkspace();
    expect((await sam.get(path)).body.code).toBe("not_found");
  },
);

test("health needs no key, and everything else does", async () => {
  expect((await router.request("/api/health")).status).toBe(200);
  expect((await router.request("/api/v1/pending")).status).toBe(401);
});
