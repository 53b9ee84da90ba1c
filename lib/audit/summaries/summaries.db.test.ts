import { expect, test } from "vitest";
import { getInsights } from "@/lib/insights/get-insights";
import { Ledger } from "@/lib/ledger/ledger";
import { decideReview } from "@/lib/reviews/decide-review";
import { listQueue } from "@/lib/reviews/list-queue";
import { submitRequest } from "@/lib/reviews/submit-request";
import { call, createTestWorkspace, services, tamper } from "@/test/workspace";
import { countMatches, listEntries } from "../browse-chain";
import { checkStretches } from "../check-stretches";
import { listEntryChoices } from "../list-entry-choices";
import { streamMatches } from "../search-entries";
import { BLOCK, readSummarised } from "./blocks";
import { firstFalseSummary } from "./check-summaries";
import { narrow } from "./narrow";
import { summariseFinished } from "./summarise-finished";

const { db } = services;
const ws = await createTestWorkspace([
  { name: "Reads", tool: "read", action: "allow" },
  { name: "Orders", tool: "order", action: "review", risk: "high" },
]);
const ctx = await ws.auditor.context();
const here = (statement) => statement.replace("HERE", `workspace = '${ws.id}'`);

/** A day of calls. Rules approve most, and people decide a few. The third day runs on into the second block. */
async function workOn(day) {
  let now = Date.parse(`2026-03-0${day}T09:00:00Z`);
  const ledger = new Ledger(db, services.changes, () => new Date(now));
  const as = async (caller) => ({ ...(await caller.context()), ledger });
  const reads = Array.from({ length: 700 }, (_, n) => call({ file: `d${day}-f${n}.` }, `c${n}`, "read"));
  await submitRequest(await as(ws.agent), { approvals: reads });

  const approvals = ["Ünï Жук", "鲸鱼", "plain"].map((memo, n) => call({ memo, n }, `c${n}`, "order"));
  const { request } = await submitRequest(await as(day === 2 ? ws.agent : ws.otherAgent), { approvals });
  const decisions = [
    { decision: "approve" },
    { decision: "deny", rationale: "No", tags: ["payee"] },
    { decision: "edit", args: { n: 2, memo: "Mended" }, rationale: "So", intent_preserved: day === 1 },
  ];
  for (const [n, { id, digest }] of request.reviews.entries()) {
    now += day * 20_000;
    await decideReview(await as(n ? ws.sam : ws.kim), id, { digest, ...decisions[n] });
  }
}

async function everyPage(list, filter) {
  const found = [];
  for (let cursor: number | undefined; cursor !== null; ) {
    const page = await list(ctx, { ...filter, cursor });
    found.push(...page.items.map(({ seq }) => seq));
    cursor = page.next;
  }
  return found;
}

const ENTRY_FILTERS = [
  ...["üNÏ жУК", "鲸鱼", "D2-F69", "d3-f6", "mended"].map((q) => ({ q })),
  { q: "plain", method: "task.create", since: "2026-03-02" },
  { tool: "order", until: "2026-03-02" },
  { tool: "order", since: "2026-03-02", until: "2026-03-02" },
  { agent: "agent:other", by: "person" },
  { person: ws.sam.participant, decision: "deny", before: "6000" },
  { tag: "payee" },
  { path: "memo", intent: "changed" },
  { wait: "1m-5m" },
];
const HISTORY_FILTERS = [
  ...["ЖУК", "mended", "d1-f1", ":0}"].map((q) => ({ q })),
  { status: "denied" },
  { risk: "high", agent: "agent:other", order: "oldest" },
];
const INSIGHTS_FILTERS = [
  {},
  { since: "2026-03-02" },
  { since: "2026-03-01", until: "2026-03-03", tool: "order" },
  { agent: "agent:other" },
  { agent: "agent:payer", tool: "order" },
];

const readEverything = async () => ({
  entries: await Promise.all(ENTRY_FILTERS.map((filter) => everyPage(listEntries, filter))),
  history: await Promise.all(
    HISTORY_FILTERS.map((filter) => everyPage(listQueue, { view: "history", ...filter })),
  ),
  counts: await Promise.all(ENTRY_FILTERS.map((filter) => countMatches(ctx, { ...filter, q: undefined }))),
  insights: await Promise.all(INSIGHTS_FILTERS.map((filter) => getInsights(ctx, filter))),
  choices: await listEntryChoices(ctx),
});

for (const day of [1, 2, 3]) await workOn(day);
const unsummarised = await readEverything();
// As two servers would.
await Promise.all([summariseFinished(services), summariseFinished(services)]);

test("every list, count and insight is the same with summaries as without", async () => {
  expect(await readSummarised(db, ws.id)).toBe(BLOCK);
  for (const found of [...unsummarised.entries, ...unsummarised.history]) expect(found).not.toEqual([]);
  expect(await readEverything()).toEqual(unsummarised);
});

test.each([true, false])(
  "a search crosses from near to far and loses nothing, newest first: %s",
  async (newestFirst) => {
    // Most of this range is empty, and the edge of what is near falls among the entries.
    const range = newestFirst ? { from: 0, to: 4 * BLOCK + 4000 } : { from: 4000 - 4 * BLOCK, to: 2 * BLOCK };
    const search = { filter: { method: "task.create" }, range, limit: 700, newestFirst };
    const found = [];
    for await (const page of streamMatches(db, ws.id, search)) found.push(...page.map(({ seq }) => seq));
    expect(newestFirst ? found : found.reverse()).toEqual(await everyPage(listEntries, search.filter));
    expect(found).toHaveLength(3 * 703);
  },
);

test("summaries leave little to read", async () => {
  const { mayMatch } = await narrow(db, ws.id, { postings: [], words: "mended" }, { from: 0, to: BLOCK });
  expect(Array.from({ length: BLOCK }, (_, seq) => seq).filter(mayMatch).length).toBeLessThan(BLOCK / 10);
});

test.each([
  "delete from summaries where HERE and kind = 'signature' and key = '22'",
  "update summaries set data = substr(data, 3) where HERE and kind = 'tag'",
  "insert into summaries select workspace, block, kind, 'x', data from summaries where HERE and kind = 'tag'",
])("a summary that would hide or invent an entry is found: %s", async (statement) => {
  const changed = db.transaction(async (tx) => {
    await tx.execute(here(statement));
    throw await firstFalseSummary(tx, ws.id);
  });
  await expect(changed).rejects.toEqual({ from: 0, to: BLOCK });
});

test("the full check covers summaries, and they are made again once their block is removed", async () => {
  const fully = async () => (await ws.auditor.get("/chain/verify?full=true")).body;
  await tamper(here("delete from summaries where HERE and kind = 'counts'"));
  expect(await fully()).toMatchObject({
    code: "table_mismatch",
    reason: expect.stringContaining("summaries"),
  });
  await tamper(here("delete from blocks where HERE"));
  await summariseFinished(services);
  expect(await readSummarised(db, ws.id)).toBe(BLOCK);
  expect(await firstFalseSummary(db, ws.id)).toBeUndefined();
});

test("other threads check a chain of this length, and what they cannot vouch for is read again", async () => {
  const starts = [];
  for await (const { start } of checkStretches(db, ws.id, BLOCK)) starts.push(start.length);
  expect(starts).toHaveLength(8);
  const verify = async () => (await ws.auditor.get("/chain/verify")).body;
  expect(await verify()).toMatchObject({ ok: true, entries: await countMatches(ctx, {}) });
  await tamper(here("update entries set envelope = envelope || ' ' where HERE and seq = 5000"));
  expect(await verify()).toMatchObject({ code: "entry_altered", first_bad_seq: 5000 });
});

test("summaries of entries that the chain no longer holds are not used", async () => {
  await tamper(here(`update entries set prev_hash = 'another' where HERE and seq = ${BLOCK}`));
  expect(await readSummarised(db, ws.id)).toBe(0);
});
