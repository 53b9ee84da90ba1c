// A server as it is deployed: behind a TLS proxy, with a provider and a mail server.
import { countersign } from "@/test/cli";
import { openMailbox } from "@/test/mailbox";
import { createWorkspace, PASSWORD } from "@/test/served-workspace";
import { launchServer } from "@/test/server";
import { button, expect, signIn, test } from "./support/fixtures";
import { startProvider } from "./support/provider";
import { startTlsProxy } from "./support/tls-proxy";

let [proxy, provider, mailbox, env, first, server] = [];

test.use({ ignoreHTTPSErrors: true, baseURL: undefined });

test.beforeAll(async () => {
  test.setTimeout(90_000);
  proxy = await startTlsProxy(() => server.url);
  [provider, mailbox] = [await startProvider(proxy.url), await openMailbox()];
  env = {
    ...provider.env,
    COUNTERSIGN_URL: proxy.url,
    COUNTERSIGN_TRUSTED_PROXIES: "127.0.0.1",
    COUNTERSIGN_SMTP_URL: mailbox.smtp.url,
    COUNTERSIGN_SMTP_FROM: mailbox.smtp.from,
  };
  server = first = await launchServer({ env });
});

test.afterAll(async () => {
  for (const part of [proxy, provider, mailbox]) part.close();
  for (const each of new Set([server, first])) await each.remove();
});

async function signOn(page, who: string, start = "Continue with single sign-on") {
  await page.context().clearCookies({ domain: "127.0.0.1" });
  await button(page, start).click();
  await page.getByLabel("Who").fill(who);
  await button(page, "Go").click();
}

async function invite(ws, name: string, inviter = ws.operator) {
  const email = `${name}@${ws.id.slice(4)}.example.org`;
  const member = { email, name, role: "reviewer" };
  return { email, link: (await inviter.json("POST", `/workspaces/${ws.id}/members`, member)).invite_url };
}

test("an invitation is taken up with single sign-on, by its own verified address only", async ({ page }) => {
  const ws = await createWorkspace(server.url);
  const [pat, unverified, review] = [
    await invite(ws, "pat"),
    await invite(ws, "unverified"),
    await ws.submit(),
  ];

  await page.goto(unverified.link);
  await signOn(page, unverified.email);
  await expect(page.getByText("did not give a verified email")).toBeVisible();
  await page.goto(pat.link);
  await signOn(page, "");
  await expect(page.getByText("did not complete")).toBeVisible();
  await signOn(page, pat.email);
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();

  await page.goto(review.url);
  await signOn(page, "stranger@example.org");
  await expect(page.getByText("has no account here")).toBeVisible();
  const answered = page.waitForRequest(/sso\/callback/);
  await signOn(page, pat.email);
  await button(page, "Approve").click();
  await expect
    .poll(() => ws.agent.json("GET", `/reviews/${review.id}`))
    .toMatchObject({ status: "approved" });

  const cookies = await page.context().cookies(proxy.url);
  expect(cookies.map(({ name }) => name.split(".")[1]).sort()).toEqual([
    "mark",
    "session_token",
    "workspace",
  ]);
  for (const cookie of cookies) {
    const name = expect.stringMatching(/^__Host-/);
    expect(cookie).toMatchObject({ name, secure: true, httpOnly: true, sameSite: "Lax" });
  }

  await page.context().clearCookies();
  const replayed = await page.goto((await answered).url());
  await expect(page.getByText("did not complete")).toBeVisible();
  expect(replayed.headers()["strict-transport-security"]).toBe("max-age=31536000");
});

test("guesses get 429, whatever address the client claims, and an emailed link gets the owner in", async ({
  page,
}) => {
  const { email } = await (await createWorkspace(server.url)).addPerson("sam");
  const attempt = async (password: string, claimed: string) => {
    await page.setExtraHTTPHeaders({ "x-forwarded-for": claimed });
    await page.getByLabel("Email").fill(email);
    await page.getByLabel("Password").fill(password);
    const answer = page.waitForResponse((response) => response.request().method() === "POST");
    await button(page, "Sign in").click();
    await expect(page.getByLabel("Password")).toHaveValue("");
    return answer;
  };

  await page.goto(proxy.url);
  for (let i = 0; i < 10; i++) expect((await attempt("a guess", `198.51.100.${i}`)).status()).toBe(200);
  const refused = await attempt(PASSWORD, "198.51.100.99");
  expect(refused.status()).toBe(429);
  expect(Number(refused.headers()["retry-after"])).toBeGreaterThan(600);
  await expect(page.getByText("Too many attempts")).toBeVisible();
  proxy.client = "192.0.2.2";
  expect((await attempt("a guess", "192.0.2.1")).status()).toBe(200);

  await page.getByRole("link", { name: "Forgot your password?" }).click();
  await expect(button(page, "Send link")).toBeVisible();
  await page.getByLabel("Email").fill(email);
  await button(page, "Send link").click();
  await expect(page.getByRole("heading", { name: "Check your email" })).toBeVisible();
  await expect.poll(() => mailbox.messages).toMatchObject([{ to: email }]);
  await page.goto(mailbox.messages[0].link);
  await page.getByLabel("Password").fill("a newer password");
  await button(page, "Set password").click();
  await button(page, "Sign out").click();

  // This browser has now signed in, and so is spared its address's limit.
  proxy.client = "192.0.2.1";
  await signIn(page, email, "a newer password");
});

test("with passwords off, an old one links its account, and the operator gets in with the provider down", async ({
  page,
}) => {
  const ws = await createWorkspace(server.url);
  const ada = await ws.addPerson("ada", "admin");
  const pat = await invite(ws, "pat", ada.api);
  await page.goto(pat.link);
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Join").click();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();

  await server.stop();
  const off = { ...env, COUNTERSIGN_PASSWORDS: "false", COUNTERSIGN_DATA_DIR: first.dataDir };
  server = await launchServer({ env: off });
  await page.goto(proxy.url);
  await expect(page.getByLabel("Password")).toHaveCount(0);
  await signOn(page, pat.email);
  await page.getByLabel("Email").fill(pat.email);
  await page.getByLabel("Password").fill(PASSWORD);
  await signOn(page, pat.email, "Link my account");
  await expect(button(page, "Sign out")).toBeVisible();

  provider.close();
  await page.context().clearCookies();
  const settings = { ...off, PORT: new URL(server.url).port };
  const { code, stdout } = await countersign(["reset-password", ada.email], settings);
  expect(code).toBe(0);
  await page.goto(stdout.match(/https:\S+/)[0]);
  await button(page, "Sign in").click();
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(button(page, "Invite")).toBeVisible();
  await expect(button(page, "Change password")).toHaveCount(0);
});
