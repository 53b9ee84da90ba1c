import { readFile } from "node:fs/promises";
import { countersign } from "@/test/cli";
import { startService } from "@/test/scitt";
import { createWorkspace } from "@/test/served-workspace";
import { launchServer } from "@/test/server";
import { button, expect, signIn, test } from "./support/fixtures";

const link = (page, name: string | RegExp) => page.getByRole("link", { name, exact: true });
const rows = (page) => page.getByRole("list", { name: "Entries" }).getByRole("listitem");
const matches = (page) => page.getByRole("status", { name: "Matches" });

async function save(page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, name).click()]);
  return download.path();
}

/** Five decisions by people, and one by a rule. */
async function makeHistory(ws) {
  const [sam, kim] = [await ws.addPerson("sam"), await ws.addPerson("kim")];
  await ws.setRules([{ name: "Reads", tool: "read", action: "allow" }]);
  const edit = (amount, more) => ({ decision: "edit", args: { amount, to: "acct-7" }, ...more });
  await sam.decide(await ws.submit(), edit(50, { rationale: "Above the limit", tags: ["limit"] }));
  await kim.decide(await ws.submit(), edit(0.5, { rationale: "A trial first", intent_preserved: false }));
  await sam.decide(await ws.submit({ to: "secret-payee" }), { decision: "deny", rationale: "Unknown" });
  await sam.decide(await ws.submit());
  await kim.decide(await ws.submit({ text: "Hello" }, { tool: "send_email" }));
  await ws.submit({}, { tool: "read" });
  return { sam, kim };
}

test("presets and filters pick entries, and live in the address", async ({ arrive, ws }) => {
  const { kim } = await makeHistory(ws);
  const { page } = await arrive("ida", "auditor");
  await link(page, "Chain").click();

  for (const [preset, found] of [
    ["Edited", [/kim.* edited/, /sam.* edited/]],
    ["Changed intent", [/kim.* edited/]],
    ["Decided by a rule", [/The rules approved read/]],
    ["Rule changes", [/changed the rules/]],
  ] as const) {
    await link(page, preset).click();
    await expect(rows(page)).toHaveText([...found]);
  }
  await rows(page).click();
  await expect(page.getByRole("dialog").getByRole("insertion")).toContainText('"tool":"read"');
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/\/chain\?method=countersign.set_policy$/);

  await link(page, "All").click();
  await page.getByLabel("Person").selectOption(kim.participant);
  await page.getByLabel("Tool").selectOption("send_email");
  await page.reload();
  await expect(rows(page)).toHaveText([/approved send_email/]);

  await link(page, "All").click();
  await page.getByLabel("Search").fill("ABOVE limit");
  await expect(rows(page)).toHaveText([/sam.* edited/]);
  await page.getByLabel("until").pressSequentially("01012020", { delay: 50 });
  await expect(page).toHaveURL(/until=2020-01-01/);
  await expect(page.getByText("No entry matches")).toBeVisible();

  await page.goto("/chain?since=yesterday");
  await expect(page.getByText("Expected a date such as")).toBeVisible();
});

test("a long chain is read a page at a time, to its first entry", async ({ arrive, ws }) => {
  const approvals = Array.from({ length: 120 }, (_, i) => ({
    tool_name: "t",
    tool_call_id: `c${i}`,
    args: {},
  }));
  await ws.agent.json("POST", "/requests", { approvals });
  const ida = await arrive("ida", "auditor");
  await link(ida.page, "Chain").click();
  await expect(matches(ida.page)).toHaveText(`${(await ws.envelopes(ida)).length} entries`);
  await expect(async () => {
    await rows(ida.page).last().scrollIntoViewIfNeeded();
    await ida.page
      .getByRole("list", { name: "Entries" })
      .locator("..")
      .evaluate((list) => list.scrollBy(0, 1e6));
    await expect(rows(ida.page).last()).toContainText("created the workspace", { timeout: 300 });
  }).toPass();
  expect(await rows(ida.page).count()).toBeLessThan(60);
});

test("what an auditor downloads verifies without the server, and a selection says what it is", async ({
  arrive,
  ws,
}) => {
  await makeHistory(ws);
  const { page } = await arrive("ida", "auditor");
  await link(page, "Chain").click();
  await page.getByText("What was checked").click();
  const key = await readFile(await save(page, "Verifier key"), "utf8");
  const checkpoint = await save(page, "Checkpoint");
  const verify = async (file: string, ...more: string[]) =>
    JSON.parse((await countersign(["verify", file, "--json", "--key", key, ...more])).stdout);

  const whole = await save(page, "Export JSON Lines");
  expect(await verify(whole, "--checkpoint", checkpoint)).toMatchObject({ ok: true, subject: "chain" });
  await link(page, "Changed intent").click();
  await expect(page.getByText("not a whole chain")).toBeVisible();
  expect(await verify(await save(page, "Export JSON"))).toMatchObject({ ok: false, status: "partial" });

  await rows(page).click();
  await link(page, "Printable page").click();
  const receipt = await save(page, "Receipt");
  expect(await verify(receipt)).toMatchObject({ ok: true, subject: "receipt", entries: 4 });
  expect(await readFile(receipt, "utf8")).not.toContain("secret-payee");

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("list", { name: "Story" })).toContainText(/proposed.*100.*0\.5.*A trial first/);
  await expect(page.getByRole("navigation")).toBeHidden();
  await expect(button(page, "Print")).toBeHidden();
});

test("the browser holds the chain to the checkpoint of its last visit", async ({ arrive, ws }) => {
  const { page } = await arrive("ida", "auditor");
  const verdict = page.getByRole("status", { name: "Verdict", exact: true });
  await link(page, "Chain").click();
  await expect(verdict).toContainText("Verified with its own key");
  const first = await matches(page).innerText();
  await ws.submit();
  await page.reload();
  await expect(verdict.getByRole("paragraph").nth(1)).toContainText(
    `extends an earlier checkpoint of ${first}.`,
  );
});

test("each insight leads to the decisions that it counts, with the rules' kept apart", async ({
  arrive,
  ws,
}) => {
  await makeHistory(ws);
  const { page } = await arrive("ida", "auditor");
  await link(page, "Insights").click();
  await expect(link(page, "5 decisions")).toBeVisible();

  for (const [figure, count] of [
    ["40% edited · 2", "2 entries"],
    ["transfer: 1 denied, 25%", "1 entry"],
    ["payer: 2 approved, 40%", "2 entries"],
    ["amount 2", "2 entries"],
    ["#limit 1", "1 entry"],
    ["Replaced 1", "1 entry"],
    ["Under 10 seconds 5", "5 entries"],
  ]) {
    await link(page, figure).click();
    await expect(matches(page)).toHaveText(count);
    await page.goBack();
  }

  const lines = (await readFile(await save(page, "Overrides as JSON Lines"), "utf8")).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { before: { amount: 100 }, after: { amount: 50 }, rationale: "Above the limit" },
    { after: { amount: 0.5 }, intent_preserved: false },
  ]);

  await expect(async () => {
    await button(page, "Rules · 1").click();
    await link(page, "100% approved · 1").click({ timeout: 1000 });
  }).toPass();
  await expect(rows(page)).toHaveText([/The rules approved read/]);
});

test("it shows how far the chain is anchored", async ({ page }) => {
  const service = await startService();
  const env = {
    COUNTERSIGN_SCITT_URL: service.url,
    COUNTERSIGN_SCITT_KEY: service.log.pem,
    COUNTERSIGN_SCITT_INTERVAL: "1",
  };
  const server = await launchServer({ env });
  try {
    const ws = await createWorkspace(server.url);
    await page.goto(`${server.url}/chain`);
    await signIn(page, (await ws.addPerson("ida", "auditor")).email);
    await expect(page.getByRole("group", { name: "Anchoring" })).toContainText(
      /Anchored \d+ entries.*Up to date/,
    );
  } finally {
    await server.remove();
    await service.close();
  }
});

test("the banner warns of a call that ran with other arguments, and leads to it", async ({ arrive, ws }) => {
  const sam = await arrive("sam");
  const review = await ws.submit();
  await sam.decide(review);
  await ws.agent.json("POST", `/reviews/${review.id}/claim`, { claimant: "a" });
  await ws.agent.json("POST", `/reviews/${review.id}/outcome`, { status: "succeeded", args: { amount: 9 } });

  await link(sam.page, "Chain").click();
  const verdict = sam.page.getByRole("status", { name: "Verdict", exact: true });
  await expect(verdict).toHaveAttribute("data-tone", "warn");
  await expect(verdict).toContainText("but a call did not run as approved");
  await link(sam.page, "Show what ran differently").click();
  await expect(rows(sam.page)).toHaveText([/countersign.outcome/]);
});
