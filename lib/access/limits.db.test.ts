import { expect, onTestFinished, test, vi } from "vitest";
import { createRouter } from "@/lib/api/router";
import { addPerson, invite, newEmail, PASSWORD, visitor } from "@/test/people";
import { caller, createTestWorkspace, services } from "@/test/workspace";
import { acceptInvitation } from "./accept-invitation";
import { ALLOWED, browserMark, countGuess, createLimits } from "./limits";
import { changePassword, signIn } from "./passwords";

const replica = (keyRate = 1) => ({ ...services, limits: createLimits(services.db, keyRate) });
const times = (count, work) => Promise.allSettled(Array.from({ length: count }, work));
const passed = (results) => results.filter(({ status }) => status === "fulfilled").length;
const limited = { code: "rate_limited", retryAfter: expect.toSatisfy((seconds) => seconds > 0) };

function setClock(time: number) {
  vi.setSystemTime(time);
  onTestFinished(() => void vi.useRealTimers());
}

test("one address's guesses are counted across replicas and forms, for a while, and hinder no other address", async () => {
  const [ws, other] = [await createTestWorkspace(), await createTestWorkspace()];
  const { email, api } = await addPerson(ws, { vouched: false });
  const [here, right] = [visitor(), { email, password: PASSWORD }];
  const there = visitor(here.browser, replica());
  const guesses = await times(30, (_, i) => countGuess(i % 2 ? here : there, email));
  expect(passed(guesses)).toBe(ALLOWED.guessesAtAccountFromAddress);

  await expect(signIn(there, right)).rejects.toMatchObject(limited);
  const token = await invite(other, email);
  await expect(acceptInvitation(here, { token, password: PASSWORD })).rejects.toMatchObject(limited);
  const actor = { ...(await api.context()).actor, user: { email } };
  const change = changePassword({ ...here, actor }, { current: PASSWORD, password: PASSWORD });
  await expect(change).rejects.toMatchObject(limited);

  await expect(signIn(visitor(), right)).resolves.toMatchObject({ email });
  setClock(Date.now() + 15 * 60_000);
  await expect(signIn(here, right)).resolves.toMatchObject({ email });
});

test("only a wrong password uses up a guess", async () => {
  const [{ email }, here] = [await addPerson(await createTestWorkspace()), visitor()];
  await times(ALLOWED.guessesAtAccountFromAddress - 1, () => countGuess(here, email));
  await signIn(here, { email, password: PASSWORD });
  await expect(signIn(here, { email, password: "wrong" })).rejects.toThrow(/do not match/);
  await expect(signIn(here, { email, password: PASSWORD })).rejects.toMatchObject(limited);
});

test("guesses from many addresses are capped, and cannot lock out a browser that has signed in before", async () => {
  const email = newEmail();
  expect(passed(await times(60, () => countGuess(visitor(), email)))).toBe(ALLOWED.guessesAtAccount);
  const own = await times(15, () => countGuess(visitor({ mark: browserMark(services, email) }), email));
  expect(passed(own)).toBe(ALLOWED.guessesAtAccountFromItsBrowsers);
});

test("another account's mark earns nothing, and one address cannot try every account", async () => {
  const here = visitor({ mark: browserMark(services, newEmail()) });
  expect(passed(await times(210, () => countGuess(here, newEmail())))).toBe(ALLOWED.guessesFromAddress);
});

test("a key past its rate gets 429 and Retry-After at every door, and no other key does", async () => {
  const [ws, slow] = [await createTestWorkspace(), replica(2)];
  // Its window then outlasts the test, however slow the machine.
  slow.limits.keyRequests.duration = 600;
  const app = createRouter(slow);
  const spent = await Promise.all([1, 2].map(() => caller(ws.agent.key, app).get("/pending")));
  expect(spent.map(({ status }) => status)).toEqual([200, 200]);

  for (const path of ["/api/v1/requests", "/chap", "/api/mcp", "/api/memory/v1/memory/search"]) {
    const headers = { authorization: `Bearer ${ws.agent.key}` };
    const answer = await app.request(path, { method: "POST", headers, body: "{}" });
    expect([path, answer.status, answer.headers.get("retry-after")]).toEqual([path, 429, "1"]);
  }
  expect((await caller(ws.otherAgent.key, app).get("/pending")).status).toBe(200);
  setClock(Date.now() + 600_000);
  expect((await caller(ws.agent.key, app).get("/pending")).status).toBe(200);
});
