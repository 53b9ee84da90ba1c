import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { createRouter } from "@/lib/api/router";
import { openServices } from "@/lib/server/services";
import { call, caller, createTestWorkspace, services, settings, tamper } from "@/test/workspace";

const { db, ledger } = services;

test.each(["update entries set arrived = ''", "delete from entries", "truncate entries"])(
  "the database itself refuses: %s",
  async (statement) => {
    await createTestWorkspace();
    await expect(db.$client.unsafe(statement)).rejects.toThrow(/append-only/);
  },
);

test("waiting commands share a transaction, in which a refused one fails alone and leaves nothing", async () => {
  const ws = await createTestWorkspace();
  const { actor } = await ws.admin.context();
  const start = (await ws.chain()).length;

  const outcomes = await Promise.allSettled(
    ["first", "refused", "third"].map((reason) =>
      ledger.write(actor, {}, (draft) => {
        draft.append("countersign.stop", actor.participant, { reason });
        if (reason === "refused") throw new Error(reason);
      }),
    ),
  );

  expect(outcomes.map((outcome) => outcome.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect((await ws.chain()).slice(start).map((entry) => entry.envelope.params.reason)).toEqual([
    "first",
    "third",
  ]);
  const transactions = await db.execute(
    sql`select distinct xmin::text from entries where workspace = ${ws.id} and seq >= ${start}`,
  );
  expect(transactions).toHaveLength(1);
  expect((await ws.sam.get("/chain/verify")).body.ok).toBe(true);
});

test.each(["entries", "reviews"])(
  "if %s cannot be written, neither a decision nor its entry is",
  async (table) => {
    const ws = await createTestWorkspace();
    const review = await ws.submit();
    await db.$client.unsafe(
      `alter table ${table} add constraint broken check (workspace <> '${ws.id}') not valid`,
    );
    const failed = await ws.sam.decide(review, { decision: "approve" });
    await db.$client.unsafe(`alter table ${table} drop constraint broken`);

    expect(failed.status).toBe(500);
    expect((await ws.sam.get(`/reviews/${review.id}`)).body.status).toBe("pending");
    expect(await ws.envelopesOf(review)).toHaveLength(2);
    expect((await ws.sam.decide(review, { decision: "approve" })).status).toBe(200);
    expect((await ws.sam.get("/chain/verify")).body.ok).toBe(true);
  },
);

test("a crowd of agents and reviewers makes one unbroken chain", async () => {
  const ws = await createTestWorkspace();
  const start = (await ws.chain()).length;
  const cycle = async (_, amount) => ws.sam.decide(await ws.submit({ amount }), { decision: "approve" });
  await Promise.all(Array.from({ length: 600 }, cycle));
  expect((await ws.sam.get("/chain/verify")).body).toMatchObject({ ok: true, entries: start + 2400 });
});

test.runIf(settings.databaseUrl)(
  "two servers keep one chain, settle races and wake each other's agents",
  async () => {
    const ws = await createTestWorkspace();
    const second = await openServices(settings);
    const [kim, agent] = [ws.kim, ws.agent].map(({ key }) => caller(key, createRouter(second)));

    const race = async () => {
      const review = await ws.submit();
      const answers = await Promise.all(
        [ws.sam, kim].map((person) => person.decide(review, { decision: "approve" })),
      );
      expect(answers.map((answer) => answer.status).sort()).toEqual([200, 409]);
    };
    await Promise.all(Array.from({ length: 50 }, race));

    const review = await ws.submit();
    const poll = agent.get(`/requests/${review.request_id}?wait=60`);
    await agent.get("/pending");
    await ws.sam.decide(review, { decision: "approve" });
    expect((await poll).body.status).toBe("resolved");
    expect((await kim.get("/chain/verify")).body.ok).toBe(true);
    await second.close();
  },
);

test.each([
  [
    "an amount in one entry",
    -2,
    "update entries set envelope = replace(envelope, '100', '900') where HERE and seq = SEQ",
  ],
  [
    "an amount in every entry of a call",
    -3,
    "update entries set envelope = replace(envelope, '100', '900') where HERE and seq >= SEQ",
  ],
  [
    "an amount in the last entry",
    -1,
    "update entries set envelope = replace(envelope, '100', '900') where HERE and seq = SEQ",
  ],
  ["a prev_hash", -2, "update entries set prev_hash = 'nonsense' where HERE and seq = SEQ"],
  ["a missing entry", -2, "delete from entries where HERE and seq = SEQ"],
  ["a missing tail", -2, "delete from entries where HERE and seq >= SEQ"],
])("verification finds %s, and names the entry", async (_, offset, statement) => {
  const ws = await createTestWorkspace();
  await ws.agent.post("/requests", { approvals: [call()] });
  const seq = (await ws.auditor.get("/chain/verify")).body.entries + offset;
  await tamper(statement.replace("HERE", `workspace = '${ws.id}'`).replace("SEQ", seq));
  expect((await ws.auditor.get("/chain/verify")).body).toMatchObject({ ok: false, first_bad_seq: seq });
});
