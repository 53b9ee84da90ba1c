import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { call, createTestWorkspace, services } from "@/test/workspace";
import { expireReviews } from "./expire-reviews";

// A poll that asks for 60 seconds and is not woken runs into this limit.
const WOKEN = { timeout: 20_000 };

test("a long poll is held until the last call is decided", WOKEN, async () => {
  const ws = await createTestWorkspace();
  const { id, reviews } = (await ws.agent.post("/requests", { approvals: [call(), call({}, "c2")] })).body;
  const poll = ws.agent.get(`/requests/${id}?wait=60`);

  await ws.sam.decide(reviews[0], { decision: "approve" });
  expect(await Promise.race([poll, sleep(200, "still held")])).toBe("still held");
  await ws.sam.decide(reviews[1], { decision: "approve" });
  expect((await poll).body.status).toBe("resolved");
});

test("no decision slips between a poll's first read and its wait", WOKEN, async () => {
  const ws = await createTestWorkspace();
  for (let round = 0; round < 30; round++) {
    const review = await ws.submit();
    const decided = ws.sam.decide(review, { decision: "approve" });
    await sleep(round % 5);
    expect((await ws.agent.get(`/requests/${review.request_id}?wait=60`)).body.status).toBe("resolved");
    await decided;
  }
});

test("a poll whose time is up gets the pending request", async () => {
  const ws = await createTestWorkspace();
  const { request_id } = await ws.submit();
  expect((await ws.agent.get(`/requests/${request_id}?wait=0.05`)).body.status).toBe("pending");
  expect((await ws.agent.get(`/requests/${request_id}?wait=soon`)).status).toBe(422);
});

test("cancelling withdraws what is pending, keeps what is decided, and may be repeated", async () => {
  const ws = await createTestWorkspace();
  const { id, reviews } = (await ws.agent.post("/requests", { approvals: [call(), call({}, "c2")] })).body;
  await ws.sam.decide(reviews[0], { decision: "approve" });

  const first = await ws.agent.post(`/requests/${id}/cancel`);
  expect(first.body.results.approvals).toEqual({
    c1: { kind: "tool-approved" },
    c2: { kind: "tool-denied", message: expect.stringContaining("cancelled") },
  });
  expect((await ws.agent.post(`/requests/${id}/cancel`)).body).toEqual(first.body);
  expect((await ws.sam.get("/pending")).body.reviews).toEqual([]);
  expect((await ws.sam.decide(reviews[1], { decision: "approve" })).status).toBe(409);
});

test(
  "past its deadline a call takes no approval, leaves the queue and comes back denied",
  WOKEN,
  async () => {
    const ws = await createTestWorkspace();
    const [review, patient] = [
      await ws.submit(undefined, { expires_in: 1 }),
      await ws.submit(undefined, { expires_in: 3600 }),
    ];
    const poll = ws.agent.get(`/requests/${review.request_id}?wait=60`);
    await sleep(1050);
    expect((await ws.sam.decide(review, { decision: "approve" })).status).toBe(409);

    await Promise.all([expireReviews(services), expireReviews(services)]);
    expect((await poll).body).toMatchObject({
      reviews: [{ status: "expired" }],
      results: { approvals: { c1: { kind: "tool-denied", message: expect.stringContaining("expired") } } },
    });
    expect((await ws.sam.get("/pending")).body.reviews).toMatchObject([{ id: patient.id }]);
    expect((await ws.envelopesOf(review)).slice(2)).toMatchObject([{ method: "control.cancel" }]);
  },
);
