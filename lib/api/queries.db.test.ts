import { expect, test } from "vitest";
import { createTestWorkspace, router } from "@/test/workspace";
import { runQuery } from "./queries";

const PEOPLE = ["sam", "admin", "auditor"];
const ALLOWED = {
  ...Object.fromEntries(
    [
      "status",
      "queue",
      "filterChoices",
      "review",
      "background",
      "memories",
      "memoryChoices",
      "watch",
      "tags",
      "people",
      "keys",
      "entries",
      "entry",
      "seal",
      "matches",
      "entryChoices",
      "story",
      "verdict",
      "insights",
      "anchoring",
      "leaves",
      "range",
    ].map((name) => [name, PEOPLE]),
  ),
  webhooks: ["admin"],
  bulk: ["sam", "admin"],
};

test("a workspace's people may run the dashboard's queries, and its agents none", async () => {
  const ws = await createTestWorkspace();
  const input = { id: (await ws.submit()).id, tool: "transfer", seq: 0, from: 0, to: 1 };
  for (const [name, allowed] of Object.entries(ALLOWED)) {
    for (const caller of [...PEOPLE, "agent"]) {
      const outcome = await runQuery(await ws[caller].context(), name, name === "insights" ? {} : input).then(
        () => "allowed",
        ({ code }) => code,
      );
      expect(outcome, `${name} as ${caller}`).toBe(allowed.includes(caller) ? "allowed" : "forbidden");
    }
  }
});

test("another workspace's call is not there to be read or watched", async () => {
  const [ws, other] = [await createTestWorkspace(), await createTestWorkspace()];
  const review = await ws.submit();
  await runQuery(await ws.kim.context(), "watch", review);
  const outsider = await other.sam.context();
  await expect(runQuery(outsider, "review", review)).rejects.toMatchObject({ code: "not_found" });
  expect(await runQuery(outsider, "watch", review)).toEqual({ steps: 0, viewers: [] });
  expect((await runQuery(outsider, "queue", {})).items).toEqual([]);
});

test("the dashboard takes a session, and never a key", async () => {
  const ws = await createTestWorkspace();
  const headers = { authorization: `Bearer ${ws.admin.key}` };
  expect((await router.request(`/api/dashboard/${ws.id}/queue`, { headers })).status).toBe(401);
});
