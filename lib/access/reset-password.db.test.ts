import { once } from "node:events";
import { serve } from "@hono/node-server";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { countersign } from "@/test/cli";
import { openMailbox } from "@/test/mailbox";
import { addPerson, invite, newEmail, PASSWORD, tokenOf, visitor, workspacesIn } from "@/test/people";
import { createTestWorkspace, operator, router, services } from "@/test/workspace";
import { requestResetEmail } from "./email-reset";
import { checkPassword, holdPassword, signIn } from "./passwords";
import { findReset, resetPassword } from "./reset-password";

const password = "a new password";
const linkFor = async (email) => tokenOf((await operator.post("/reset-links", { email })).body.reset_url);

test("a link sets the password once, and ends the sessions, the keys, the other links and a sign-in under way", async () => {
  const ws = await createTestWorkspace();
  const { email, session, api } = await addPerson(ws);
  const [token, other] = [await linkFor(` ${email.toUpperCase()}`), await linkFor(email)];
  const underWay = await checkPassword(visitor(), { email, password: PASSWORD });
  await expect(resetPassword(services, { token, password: "short" })).rejects.toThrow(/At least 8/);

  const uses = await Promise.allSettled([1, 2].map(() => resetPassword(services, { token, password })));
  expect(uses.map((use) => use.status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(await workspacesIn(session)).toBeUndefined();
  expect(await findReset(services, other)).toBeUndefined();
  await expect(holdPassword(services.db, underWay)).rejects.toThrow(/do not match/);
  await expect(signIn(visitor(), { email, password: PASSWORD })).rejects.toThrow(/do not match/);
  expect(await workspacesIn(await signIn(visitor(), { email, password }))).toEqual([ws.id]);
  expect((await api.get("/pending")).status).toBe(401);
});

test("only the operator makes a link, and it lasts an hour", async () => {
  const ws = await createTestWorkspace();
  const { email } = await addPerson(ws);
  expect((await ws.admin.post("/reset-links", { email })).status).toBe(403);
  const asAdmin = { method: "POST", headers: { authorization: `Bearer ${ws.admin.key}` }, body: "{}" };
  expect((await router.request("/api/reset-links", asAdmin)).status).toBe(401);
  expect((await operator.post("/reset-links", { email: newEmail() })).status).toBe(404);

  const token = await linkFor(email);
  vi.setSystemTime(Date.now() + 3601_000);
  const late = resetPassword(services, { token, password }).finally(() => vi.useRealTimers());
  await expect(late).rejects.toThrow(/expired/);
});

test("a reset takes everything from whoever made the account in another's name", async () => {
  const [ws, next] = [await createTestWorkspace(), await createTestWorkspace()];
  const squatter = await addPerson(ws, { vouched: false });
  const owner = await resetPassword(services, { token: await linkFor(squatter.email), password });
  await invite(next, squatter.email);

  expect(await workspacesIn(owner)).toEqual([ws.id, next.id]);
  expect(await workspacesIn(squatter.session)).toBeUndefined();
  expect((await squatter.api.get("/pending")).status).toBe(401);
  expect((await ws.sam.get("/chain/verify?full=true")).body.ok).toBe(true);
});

test("email goes only to an account's address, a few times, and its link is void once passwords are off", async () => {
  const [{ email }, mailbox] = [await addPerson(await createTestWorkspace()), await openMailbox()];
  onTestFinished(mailbox.close);
  const ask = (email) => requestResetEmail({ ...visitor(), notify: { smtp: mailbox.smtp } }, { email });
  for (const address of [newEmail(), email]) {
    expect([await ask(address), await ask(address), await ask(address)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    await expect(ask(address)).rejects.toMatchObject({ code: "rate_limited" });
  }
  const recipients = () => mailbox.messages.map(({ to }) => to);
  await expect.poll(recipients, { timeout: 20_000 }).toEqual([email, email, email]);

  const token = tokenOf(mailbox.messages[0].link);
  await expect(resetPassword({ ...services, passwords: false }, { token })).rejects.toThrow(/expired/);
  await expect(resetPassword(services, { token, password })).resolves.toMatchObject({ email });
});

test("the command prints a link beside a running server", async () => {
  const { email } = await addPerson(await createTestWorkspace());
  const server = serve({ fetch: router.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  const env = { ...inject("environment"), PORT: server.address().port };
  const { stdout } = await countersign(["reset-password", email], env).finally(() => server.close());
  expect(await findReset(services, tokenOf(stdout.trim()))).toMatchObject({ email });
});
