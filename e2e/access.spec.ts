import { client, createWorkspace, PASSWORD } from "@/test/served-workspace";
import { button, expect, signIn, test } from "./support/fixtures";

test("a stranger is sent to sign in, cannot sign up, and comes back to the link that they followed", async ({
  page,
  ws,
}) => {
  const [sam, review] = [await ws.addPerson("sam"), await ws.submit()];
  expect((await page.request.get(`/api/dashboard/${ws.id}/queue`)).status()).toBe(401);
  const newcomer = { email: "eve@example.org", name: "Eve", password: PASSWORD };
  expect((await page.request.post("/api/auth/sign-up/email", { data: newcomer })).status()).toBe(404);

  await page.goto(review.url);
  await page.getByLabel("Email").fill(sam.email);
  await page.getByLabel("Password").fill("not the password");
  await button(page, "Sign in").click();
  await expect(page.getByText("That email and password do not match.")).toBeVisible();
  await signIn(page, sam.email.toUpperCase());
  await expect(page).toHaveURL(review.url);

  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
  expect((await page.request.get(`/api/dashboard/${ws.id}/queue`)).status()).toBe(401);
});

test("signing in never forwards to another site", async ({ page, ws, server }) => {
  await page.goto("/sign-in?next=//localhost:1/");
  await signIn(page, (await ws.addPerson("sam")).email);
  await expect(page).toHaveURL(`${server.url}/reviews`);
});

test("an admin invites someone, changes their role and removes them", async ({ page: guest, arrive, ws }) => {
  const { page } = await arrive("ada", "admin");
  const email = `pat@${ws.id.slice(4)}.example.org`;
  await ws.submit();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Pat");
  await page.getByLabel("Email").fill(email);
  await button(page, "Invite").click();

  await guest.goto(await page.getByRole("figure", { name: "Invitation link" }).innerText());
  await guest.getByLabel("Password").fill(PASSWORD);
  await button(guest, "Join").click();
  await expect(button(guest, "Approve")).toBeVisible();

  // The page that Pat has open still offers the button. The server action must refuse all the same.
  await page.getByLabel(`Role of ${email}`).selectOption("auditor");
  await expect(page.getByLabel(`Role of ${email}`)).toHaveValue("auditor");
  await button(guest, "Approve").click();
  await expect(guest.getByText("Only reviewers and admins decide.")).toBeVisible();
  await guest.reload();
  await expect(guest.getByText("Auditors read, and do not decide.")).toBeVisible();

  await button(page, `Remove ${email}`).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: email })).toHaveCount(0);
  await expect(guest.getByText("is in no workspace")).toBeVisible();
});

test("an admin's server actions are refused to anyone else who sends them", async ({ arrive, ws }) => {
  const [ada, sam] = [await arrive("ada", "admin"), await arrive("sam")];
  await ada.page.getByRole("link", { name: "Settings" }).click();
  await ada.page.getByLabel("Agent name").fill("first");
  const [sent] = await Promise.all([
    ada.page.waitForRequest((request) => "next-action" in request.headers()),
    button(ada.page, "Create agent key").click(),
  ]);

  const resend = async ({ page }, workspace = ws.id) => {
    const headers = { "next-action": sent.headers()["next-action"], "content-type": "text/plain" };
    return (
      await page.request.post(sent.url(), { headers, data: sent.postData().replace(ws.id, workspace) })
    ).text();
  };
  expect(await resend(ada)).toContain("csk_");
  expect(await resend(sam)).toContain("Only an admin can do this.");
  expect(await resend(ada, (await createWorkspace(new URL(sent.url()).origin)).id)).toContain("not a member");
  await sam.page.context().clearCookies();
  expect(await resend(sam)).toContain("signed out");
});

test("a key is shown once, and stops working when it is revoked", async ({ arrive, server }) => {
  const { page } = await arrive("ada", "admin");
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Agent name").fill(" mailer ");
  await button(page, "Create agent key").click();
  const key = (await page.getByRole("figure", { name: "New key" }).innerText()).match(/csk_\S+/)[0];
  expect(await client(server.url, key).json("GET", "/pending")).toMatchObject({ reviews: [] });

  await page.reload();
  expect(await page.content()).not.toContain(key);
  await expect(async () => {
    await button(page, /Revoke the key of agent:mailer/).click({ timeout: 1000 });
    await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click({ timeout: 1000 });
  }).toPass();
  await expect(page.getByText("agent:mailer")).toHaveCount(0);
  await expect(client(server.url, key).json("GET", "/pending")).rejects.toThrow(/^401/);
});

test("a link opens in whichever of one's workspaces holds it, and in nobody else's", async ({
  arrive,
  ws,
  server,
}) => {
  const { page } = await arrive("ada", "admin");
  const [own, foreign] = [await ws.submit(), await (await createWorkspace(server.url)).submit()];
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("New workspace").fill(`${ws.id} Two`);
  await button(page, "Create workspace").click();
  await expect(page.getByLabel("Workspace", { exact: true })).toHaveValue(`${ws.id}_two`);

  await page.goto(own.url);
  await expect(page.getByLabel("Workspace", { exact: true })).toHaveValue(ws.id);
  await expect(button(page, "Approve")).toBeVisible();
  expect((await page.goto(foreign.url)).status()).toBe(404);
});

test("changing a password ends the other sessions", async ({ page: other, arrive }) => {
  const { page, email } = await arrive("sam");
  await other.goto("/reviews");
  await signIn(other, email);
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("a newer password");
  await button(page, "Change password").click();
  await expect(page.getByText("Your password is changed.")).toBeVisible();

  await signIn(other, email, "a newer password");
  await page.reload();
  await expect(button(page, "Sign out")).toBeVisible();
});

test("a page runs no script but its own, and cannot be framed or posted to from elsewhere", async ({
  arrive,
  ws,
  violations,
}) => {
  const { page } = await arrive("sam");
  await page.evaluate(
    `document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="window.ran = true">')`,
  );
  await expect.poll(() => violations.join()).toContain("script-src");
  expect(await page.evaluate("window.ran")).toBeUndefined();
  violations.length = 0;

  const policy = async () => (await page.request.get("/nowhere")).headers()["content-security-policy"];
  expect(await policy()).toContain("frame-ancestors 'none'");
  expect(await policy()).not.toBe(await policy());
  for (const origin of ["https://example.org", "null"]) {
    const headers = { origin, "x-forwarded-host": "example.org" };
    expect((await page.request.post("/reviews", { headers })).status()).toBe(403);
  }
  const headers = { "sec-fetch-site": "same-site" };
  expect((await page.request.get(`/api/dashboard/${ws.id}/queue`, { headers })).status()).toBe(403);
});
