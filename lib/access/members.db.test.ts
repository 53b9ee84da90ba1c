import { describe, expect, test } from "vitest";
import { keys } from "@/lib/db/schema";
import { createWebhook, deleteWebhook, testWebhook } from "@/lib/notify/webhooks";
import { visitor, workspacesIn } from "@/test/people";
import { createTestWorkspace, operator, services } from "@/test/workspace";
import { acceptInvitation } from "./accept-invitation";
import { removeMember, setRole } from "./change-member";
import { signIn } from "./passwords";
import { newId } from "./tokens";

const password = "correct horse battery";
const someone = (role = "reviewer") => ({ email: `${newId("p")}@example.org`, name: "Pat", role });
const accept = ({ body }, chosen = password) =>
  acceptInvitation(visitor(), { token: body.invite_url.split("/").at(-1), password: chosen });

async function workspacesOf(email, given = password) {
  return workspacesIn(await signIn(visitor(), { email, password: given }));
}

describe("an invitation", () => {
  test("makes one account, once, whatever the case and spacing of the address", async () => {
    const [ws, pat] = [await createTestWorkspace(), someone()];
    const invited = await ws.admin.post(`${ws.base}/members`, {
      ...pat,
      email: ` ${pat.email.toUpperCase()} `,
    });
    expect(invited.body.participant).toBe(`human:${pat.email}`);

    await accept(invited);
    expect(await workspacesOf(`${pat.email.toUpperCase()} `)).toEqual([ws.id]);
    await expect(accept(invited, "another password")).rejects.toThrow(/already been used/);
    expect((await ws.admin.post(`${ws.base}/members`, pat)).status).toBe(409);
  });

  test("never resets the password of an account that exists", async () => {
    const [home, other, pat] = [await createTestWorkspace(), await createTestWorkspace(), someone()];
    const early = await other.admin.post(`${other.base}/members`, pat);
    await operator.post(`${home.base}/members`, { ...pat, password });
    await expect(accept(early, "the admin's choice")).rejects.toThrow(/do not match/);
    expect(await workspacesOf(pat.email)).toEqual([home.id]);
  });

  test("that an admin takes up in another's name opens no other workspace to them", async () => {
    const [own, target, victim] = [await createTestWorkspace(), await createTestWorkspace(), someone()];
    await accept(await own.admin.post(`${own.base}/members`, victim));
    const added = await operator.post(`${target.base}/members`, {
      ...victim,
      password: "the operator's choice",
    });
    expect(await workspacesOf(victim.email)).toEqual([own.id]);

    await accept(added);
    expect(await workspacesOf(victim.email)).toEqual([own.id, target.id]);
  });
});

test("adding an account to a second workspace leaves its password alone", async () => {
  const [first, second, pat] = [await createTestWorkspace(), await createTestWorkspace(), someone()];
  await operator.post(`${first.base}/members`, { ...pat, password });
  await operator.post(`${second.base}/members`, { ...pat, password: "something else" });
  expect(await workspacesOf(pat.email)).toEqual([first.id, second.id]);
  await expect(workspacesOf(pat.email, "something else")).rejects.toThrow(/do not match/);
});

test("a change of role holds even for someone who was authenticated just before it", async () => {
  const ws = await createTestWorkspace();
  await operator.post(`${ws.base}/members`, { ...someone("admin"), password });
  const [stale, review] = [await ws.admin.context(), await ws.submit()];
  const permissive = { ...stale, notify: { allowPrivate: true } };
  const webhook = await createWebhook(permissive, {
    target: "http://127.0.0.1/",
    events: ["review.expired"],
  });
  await setRole(stale, { participant: ws.admin.participant, role: "auditor" });
  await expect(setRole(stale, { participant: ws.admin.participant, role: "admin" })).rejects.toThrow(
    /Only an admin/,
  );
  await expect(testWebhook(stale, webhook)).rejects.toThrow(/Only an admin/);
  await expect(deleteWebhook(stale, webhook)).rejects.toThrow(/Only an admin/);
  expect((await operator.delete(`${ws.base}/webhooks/${webhook.id}`)).status).toBe(204);
  await expect(createWebhook(permissive, { target: "http://127.0.0.1/" })).rejects.toThrow(/Only an admin/);
  expect((await ws.admin.decide(review, { decision: "approve" })).status).toBe(403);
});

test("a removed member's keys are gone for good, and the last admin cannot go", async () => {
  const ws = await createTestWorkspace();
  const admin = await ws.admin.context();
  await removeMember(admin, { participant: ws.sam.participant });
  await operator.post(`${ws.base}/members`, { email: "sam@example.org", name: "Sam", role: "reviewer" });
  expect((await ws.sam.get("/pending")).status).toBe(401);
  await expect(removeMember(admin, { participant: ws.admin.participant })).rejects.toThrow(/needs an admin/);
  await expect(removeMember(await ws.kim.context(), { participant: ws.lee.participant })).rejects.toThrow(
    /Only an admin/,
  );
});

test("keys are stored only as hashes", async () => {
  const { agent } = await createTestWorkspace();
  const stored = JSON.stringify(await services.db.select().from(keys));
  expect(stored).toContain(agent.keyId);
  expect(stored).not.toContain(agent.key.slice(4, -4));
});
