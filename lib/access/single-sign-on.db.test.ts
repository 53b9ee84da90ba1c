// The exchange with a real provider is in e2e/sign-on.spec.ts. Here the provider has already answered.
import { expect, test } from "vitest";
import { addPerson, invite, newEmail, PASSWORD, tokenOf, visitor, workspacesIn } from "@/test/people";
import { createTestWorkspace, operator, services } from "@/test/workspace";
import { acceptInvitation } from "./accept-invitation";
import { findAccount } from "./accounts";
import { checkPassword, signIn } from "./passwords";
import { resetPassword } from "./reset-password";
import { admit } from "./single-sign-on";

const signOn = (email, intent = {}, subject = "first") =>
  admit(services, { issuer: "https://id.example", subject, email }, intent);

test("only an invitation, opened by its own address, makes an account and a membership", async () => {
  const [ws, email] = [await createTestWorkspace(), `k${newEmail()}`];
  const token = await invite(ws, email);
  expect(await signOn(email)).toBe("no_account");
  expect(await signOn(undefined, { token })).toBe("unverified");
  expect(await signOn(email.replace("k", "\u212A"), { token })).toBe("unverified");
  expect(await signOn(newEmail(), { token })).toBe("other_address");
  expect(await findAccount(services.db, email)).toBeUndefined();

  expect(await workspacesIn(await signOn(email.toUpperCase(), { token }))).toEqual([ws.id]);
  expect(await workspacesIn(await signOn(email))).toEqual([ws.id]);
});

test("an address that the provider gives to someone else opens nothing, until the operator resets it", async () => {
  const ws = await createTestWorkspace();
  const { email } = await addPerson(ws);
  expect(await workspacesIn(await signOn(email))).toEqual([ws.id]);
  expect(await signOn(email, {}, "second")).toBe("other_identity");

  const token = tokenOf((await operator.post("/reset-links", { email })).body.reset_url);
  await resetPassword({ ...services, passwords: false }, { token });
  expect(await workspacesIn(await signOn(email, {}, "second"))).toEqual([ws.id]);
});

test("a squatter and the address's owner get nothing of each other's", async () => {
  const [theirs, real] = [await createTestWorkspace(), await createTestWorkspace()];
  const { email, session, api } = await addPerson(theirs, { vouched: false });
  const token = await invite(real, email);
  for (const intent of [{}, { token }, { account: "not-mine" }, { token, account: "mine" }])
    expect(await signOn(email, intent)).toBe("unlinked");
  expect(await workspacesIn(session)).toEqual([theirs.id]);

  expect(await workspacesIn(await signOn(email, { token, account: "not-mine" }))).toEqual([real.id]);
  expect(await workspacesIn(session)).toBeUndefined();
  expect((await api.get("/pending")).status).toBe(401);
  await expect(signIn(visitor(), { email, password: PASSWORD })).rejects.toThrow(/do not match/);
  expect((await theirs.chain()).at(-1).envelope.method).toBe("countersign.remove_member");
  expect((await theirs.sam.get("/chain/verify?full=true")).body.ok).toBe(true);
});

test("whoever has both the address and the password keeps the account, and becomes its only holder", async () => {
  const ws = await createTestWorkspace();
  const [pat, other] = [await addPerson(ws, { vouched: false }), await addPerson(ws, { vouched: false })];
  const right = { email: pat.email, password: PASSWORD };
  const checked = await checkPassword(visitor(), right);
  expect(await signOn(other.email, { checked })).toBe("unlinked");

  expect(await workspacesIn(await signOn(pat.email, { checked }))).toEqual([ws.id]);
  expect(await workspacesIn(pat.session)).toBeUndefined();
  expect((await pat.api.get("/pending")).status).toBe(401);
  await expect(signIn(visitor(), right)).rejects.toThrow(/do not match/);
});

test("with passwords off, none signs in or takes up an invitation", async () => {
  const ws = await createTestWorkspace();
  const [{ email }, off] = [await addPerson(ws), { ...visitor(), passwords: false }];
  await expect(signIn(off, { email, password: PASSWORD })).rejects.toThrow(/turned off/);
  const token = await invite(ws, newEmail());
  await expect(acceptInvitation(off, { token, password: PASSWORD })).rejects.toThrow(/turned off/);
});
