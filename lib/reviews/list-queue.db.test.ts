import { afterEach, expect, test, vi } from "vitest";
import { call, createTestWorkspace } from "@/test/workspace";
import { getReviewDetail } from "./get-review-detail";
import { listFilterChoices, listQueue } from "./list-queue";
import { watchReview } from "./watch-review";

afterEach(() => void vi.useRealTimers());
const later = (ms: number) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms });

test("filters and search narrow the queue", async () => {
  const ws = await createTestWorkspace([{ name: "SQL", action: "review", tool: "run_sql", risk: "high" }]);
  const sam = await ws.sam.context();
  const { id: transfer } = await ws.submit('{"to":"Acct-7","rate":0.10,"memo":"100% \\"paid\\" \\u0000"}');
  const approvals = [call({ query: "drop table users" }, "c1", "run_sql")];
  const { id: sql } = (await ws.otherAgent.post("/requests", { approvals })).body.reviews[0];
  const { id: denied, digest } = await ws.submit({ to: "acct-8" });
  await ws.sam.decide({ id: denied, digest }, { decision: "deny", rationale: "No" });

  const found = async (filters) => (await listQueue(sam, filters)).items.map(({ id }) => id);
  for (const [filters, ids] of [
    [{}, [transfer, sql]],
    [{ order: "newest" }, [sql, transfer]],
    [{ tool: "transfer" }, [transfer]],
    [{ agent: "agent:other" }, [sql]],
    [{ risk: "high" }, [sql]],
    [{ age: "5" }, []],
    [{ q: "users DROP" }, [sql]],
    [{ q: "users acct" }, []],
    ...["aCCT", "0.10", "%", '"paid"', "\0"].map((q) => [{ q }, [transfer]]),
    [{ q: "run_sql" }, [sql]],
    [{ q: "tool" }, []],
    [{ view: "history", q: "acct" }, [denied]],
    [{ view: "history", status: "approved" }, []],
  ]) {
    expect(await found(filters), JSON.stringify(filters)).toEqual(ids);
  }
  expect(await listFilterChoices(sam)).toEqual({
    tools: ["run_sql", "transfer"],
    agents: ["agent:other", "agent:payer"],
  });
  await expect(found({ risk: "dire" })).rejects.toMatchObject({ code: "invalid_input" });
  later(6 * 60_000);
  expect(await found({ age: "5" })).toEqual([transfer, sql]);
});

test.each(["oldest", "newest"])(
  "paging %s first skips nothing, though calls are decided meanwhile",
  async (order) => {
    const ws = await createTestWorkspace();
    const sam = await ws.sam.context();
    const approvals = Array.from({ length: 70 }, (_, n) => call({ n }, `c${n}`));
    const { reviews } = (await ws.agent.post("/requests", { approvals })).body;
    if (order === "newest") reviews.reverse();

    const first = await listQueue(sam, { order });
    await ws.sam.decide(reviews[0], { decision: "approve" });
    const second = await listQueue(sam, { order, cursor: first.next });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(reviews.map(({ id }) => id));
    expect(second.next).toBeNull();
  },
);

test("a repeat is recent for a day, a denial is remembered for good, and neither crosses workspaces", async () => {
  const [ws, other] = [await createTestWorkspace(), await createTestWorkspace()];
  const twinsOf = async (where, args) =>
    (await getReviewDetail(await where.sam.context(), await where.submit(args))).twins;
  const [denied, waiting] = [await ws.submit({ a: 1, b: 2 }), await ws.submit({ c: 3 })];
  await ws.kim.decide(denied, { decision: "deny", rationale: "No" });

  expect(await twinsOf(ws, { c: 3 })).toMatchObject({ repeated: { id: waiting.id } });
  expect(await twinsOf(other, { a: 1, b: 2 })).toEqual({});
  later(25 * 3600_000);
  expect(await twinsOf(ws, { c: 3 })).toEqual({});
  expect(await twinsOf(ws, { b: 2, a: 1 })).toMatchObject({ denied: { id: denied.id } });
});

test("a colleague has a call open until they open another or go quiet", async () => {
  const ws = await createTestWorkspace();
  const [review, next] = [await ws.submit(), await ws.submit()];
  const [sam, kim] = [await ws.sam.context(), await ws.kim.context()];
  later(0);
  await watchReview(kim, review);
  expect((await watchReview(sam, review)).viewers).toEqual([ws.kim.participant]);
  await watchReview(kim, next);
  expect((await watchReview(sam, review)).viewers).toEqual([]);
  vi.advanceTimersByTime(7000);
  expect((await watchReview(sam, next)).viewers).toEqual([]);
});
