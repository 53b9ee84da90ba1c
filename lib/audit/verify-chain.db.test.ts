import { describe, expect, test } from "vitest";
import { checkInBrowser } from "@/lib/proof/browser-check";
import { verifyFile } from "@/lib/proof/verify-file";
import { tamperings } from "@/test/chains";
import { entriesOf, overwrite, signedWorkspace } from "@/test/rewrite";
import { call, createTestWorkspace, operator, services, tamper } from "@/test/workspace";
import { getLeaves, getRange, getSeal } from "./read-chain";

const fully = async (ws) => (await ws.auditor.get("/chain/verify?full=true")).body;
const offline = (text, given) => verifyFile([Buffer.from(text)], given);

/** One of everything that the server writes. */
async function busyWorkspace() {
  const when = (op, value) => [{ path: "/amount", op, value }];
  const ws = await createTestWorkspace([
    { name: "Huge", action: "deny", when: when("gt", 9000) },
    {
      name: "Large",
      action: "review",
      when: when("gt", 1000.5),
      approvals: 2,
      expires_in: 3600,
      risk: "high",
    },
    { name: "Tiny", action: "allow", when: when("lt", 5) },
  ]);
  const edit = (review, amount) =>
    ws.sam.decide(review, { decision: "edit", args: { z: 1, amount }, rationale: "r" });
  const edited = await ws.submit({ to: "x", amount: 49.99, ts: "1" });
  await ws.kim.decide((await edit(edited, 2000)).body, { decision: "approve" });
  await edit(await ws.submit({ amount: 3000 }), 4000);
  await ws.sam.decide(await ws.submit(), { decision: "deny", rationale: "No\0" });
  await ws.auditor.decide(edited, { decision: "approve" });
  for (const args of [{ amount: 1 }, { amount: 9999 }, {}]) await ws.submit(args);
  const asked = await ws.agent.post("/requests", { calls: [call()] });
  await ws.sam.decide(asked.body.reviews[0], { decision: "answer", result: { rate: 0.5 } });
  await ws.agent.post(`/requests/${(await ws.submit()).request_id}/cancel`);
  await operator.delete(`${ws.base}/keys/${ws.lee.keyId}`);
  await ws.admin.put(`${ws.base}/stop`, { reason: "Drill" });
  return { ...ws, edited, waiting: await ws.submit({ amount: 1 }) };
}

test("all that the server writes verifies: there, in its exports, and in a browser", async () => {
  const ws = await busyWorkspace();
  const verdict = await fully(ws);
  expect(verdict.checks.filter((check) => check.status !== "passed")).toMatchObject([{ name: "history" }]);

  const [key, checkpoint] = [
    (await ws.sam.get("/chain/key")).text,
    (await ws.sam.get("/chain/checkpoint")).text,
  ];
  const same = { ok: true, entries: verdict.entries, head: verdict.head };
  for (const format of ["json", "jsonl"]) {
    const { text } = await ws.sam.get(`/chain/export?format=${format}`);
    expect(await offline(text, { key, checkpoint })).toMatchObject(same);
  }
  const ctx = await ws.sam.context();
  const server = {
    getSeal: () => getSeal(ctx),
    getRange: (range) => getRange(ctx, range),
    getLeaves: (range) => getLeaves(ctx, range),
  };
  expect((await checkInBrowser({ server })).verdict).toMatchObject(same);
});

test("a full check is not misled by calls that are decided while it runs", async () => {
  const ws = await createTestWorkspace();
  const approvals = Array.from({ length: 300 }, (_, i) => call({ i }, `c${i}`));
  const { reviews } = (await ws.agent.post("/requests", { approvals })).body;
  let checking = true;
  const deciding = (async () => {
    while (checking && reviews.length > 0) await ws.sam.decide(reviews.pop(), { decision: "approve" });
  })();
  for (let round = 0; round < 4; round++) expect(await fully(ws)).toMatchObject({ ok: true });
  checking = false;
  await deciding;
});

test.each(Array.from({ length: 9 }, (_, i) => i))("the server catches tampering %i", async (i) => {
  const ws = await signedWorkspace();
  const tampered = tamperings(await entriesOf(ws), services.signer.keyOf(ws.id))[i];
  await overwrite(ws, tampered);
  const { body } = await ws.auditor.get("/chain/verify");
  expect(body, tampered.name).toMatchObject({
    ok: false,
    ...(!tampered.resigned && { first_bad_seq: tampered.seq }),
  });
  expect((await offline((await ws.auditor.get("/chain/export")).text)).status).toBe("broken");
});

test.each([
  ["a credential", "update entries set recorded_by = 'operator' where HERE and seq = 30", 30],
  ["an envelope that is no JSON", "update entries set envelope = '{' where HERE and seq = 30", 30],
  [
    "an entry before the first",
    "insert into entries select workspace, -1, arrived, envelope, prev_hash, recorded_by from entries where HERE and seq = 0",
    0,
  ],
])("the server names the entry with %s", async (_, statement, seq) => {
  const ws = await signedWorkspace();
  await tamper(statement.replace("HERE", `workspace = '${ws.id}'`));
  expect(await fully(ws)).toMatchObject({ ok: false, first_bad_seq: seq });
});

// biome-ignore format: a table
test.each([
  ["status of review", "update reviews set status = 'approved' where HERE and status = 'pending'"],
  ["artefact of review", "update reviews set artefact = replace(artefact, '100', '900') where HERE and status = 'approved'"],
  ["steps of review", `update reviews set steps = '[{"kind":"approve","seq":9999}]' where HERE and status = 'pending'`],
  ["preview of review", "update reviews set preview = '[]' where HERE"],
  ["row of review", "delete from reviews where HERE and status = 'approved'"],
  ["cannot be read", "update reviews set approvers = '[' where HERE"],
  ["number of reviews", "insert into reviews select (json_populate_record(r, json_build_object('id', id || 'x'))).* from reviews r where HERE"],
  ["role of human:ida", "update members set role = 'admin' where HERE and role = 'auditor'"],
  ["The key key_", "update keys set participant = 'human:sam@example.org' where HERE and participant = 'agent:other'"],
  ["rules in force", `update workspaces set rules = '[{"name":"All","action":"allow"}]' where id = WS`],
  ["stop switch", "update workspaces set stop = '{}' where id = WS"],
  ["filed under", "update entries set task_id = null where HERE"],
])("a full check finds a change behind the chain's back: %s", async (reason, statement) => {
  const ws = await signedWorkspace();
  await tamper(statement.replace("HERE", "workspace = WS").replace("WS", `'${ws.id}'`));
  expect(await fully(ws)).toMatchObject({ code: "table_mismatch", reason: expect.stringContaining(reason) });
});

describe("a receipt", async () => {
  const ws = await busyWorkspace();
  const { text, body } = await ws.auditor.get(`/reviews/${ws.edited.id}/receipt`);
  const other = (await ws.auditor.get(`/reviews/${ws.waiting.id}/receipt`)).body;
  const { entries } = body.receipt;
  const holding = (changed) => JSON.stringify({ ...body, receipt: { ...body.receipt, entries: changed } });

  test("verifies alone, and shows no other call", async () => {
    expect(await offline(text, { key: body.verifier_key })).toMatchObject({
      ok: true,
      subject: "receipt",
      entries: 7,
      summary: expect.stringContaining("edited by sam@example.org and kim@example.org"),
    });
    expect(new Set(text.match(/tsk_\w+/g))).toEqual(new Set([ws.edited.id]));
  });

  test.each([
    ["not_included", text.replace("2000", "2001")],
    ["not_included", holding(entries.with(0, { ...entries[0], proof: ["!"] }))],
    ["step_refused", holding([...entries, other.receipt.entries[2]])],
    ["step_refused", holding(other.receipt.entries)],
    ["step_refused", holding(entries.toSpliced(3, 1))],
    ["signature_invalid", JSON.stringify({ ...body, checkpoint: null })],
  ])("that was changed fails with %s", async (code, changed) => {
    expect(await offline(changed)).toMatchObject({ ok: false, code });
  });

  test("is for the workspace's own people, as checkpoints and the key are", async () => {
    const outsider = (await createTestWorkspace()).admin;
    expect((await outsider.get(`/reviews/${ws.edited.id}/receipt`)).status).toBe(404);
    for (const path of [`/reviews/${ws.edited.id}/receipt`, "/chain/checkpoint", "/chain/key"]) {
      expect((await ws.agent.get(path)).status).toBe(403);
    }
  });

  test("is refused where it would not verify", async () => {
    const { id, auditor, approved } = await signedWorkspace();
    await tamper(
      `update entries set recorded_by = 'x' where workspace = '${id}' and task_id = '${approved.id}'`,
    );
    expect((await auditor.get(`/reviews/${approved.id}/receipt`)).body.code).toBe("chain_broken");
  });
});
