import { armed, button, card, expect, queueRows, test, typeJson } from "./support/fixtures";

async function submitEach(ws, ...payees: string[]) {
  const reviews = [];
  for (const to of payees) reviews.push(await ws.submit({ amount: 100, to }));
  return reviews;
}

const statusesOf = (ws, reviews) => Promise.all(reviews.map(ws.statusOf));
const argumentsOf = (page) => card(page).locator("dl");

test("a queue can be cleared by keyboard alone", async ({ arrive, ws }) => {
  const reviews = await submitEach(ws, "ann", "bob", "cy");
  const { page } = await arrive("sam");
  const { keyboard } = page;
  await armed(page);
  await expect(page).toHaveTitle("(3) Reviews · Countersign");

  await keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Next or previous call");
  await keyboard.press("Escape");
  await keyboard.press("j");
  await expect(argumentsOf(page)).toContainText("bob");
  await keyboard.press("k");
  await expect(argumentsOf(page)).toContainText("ann");

  await armed(page);
  await keyboard.press("a");
  await expect(argumentsOf(page)).toContainText("bob");

  await armed(page);
  await keyboard.press("d");
  await keyboard.type("A duplicate");
  await keyboard.press("Control+Enter");
  await expect(argumentsOf(page)).toContainText("cy");

  await armed(page);
  await keyboard.press("e");
  await expect(page.getByLabel("Arguments as JSON")).toBeFocused();
  await keyboard.press("Control+a");
  await keyboard.insertText('{"amount": 5, "to": "cy"}');
  await expect(button(page, "Approve with 1 change")).toBeEnabled();
  await keyboard.press("Control+Enter");
  await keyboard.type("Too much");
  await keyboard.press("Control+Enter");

  await expect(page).toHaveTitle("Reviews · Countersign");
  expect(await statusesOf(ws, reviews)).toEqual(["approved", "denied", "edited"]);
});

test("a held key decides one call, and a press just as the card changes none", async ({ arrive, ws }) => {
  const reviews = await submitEach(ws, "ann", "bob", "cy");
  const { page } = await arrive("sam");
  await armed(page);
  await page.keyboard.down("a");
  await expect(argumentsOf(page)).toContainText("bob");
  await armed(page);
  for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down("a");
  await page.keyboard.up("a");

  // From inside the page, so that the press comes at the very instant at which the card changes.
  await page.evaluate(async () => {
    const press = (key: string) => dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise<void>((done) => {
      new MutationObserver((_, observer) => {
        if (!document.querySelector("article dl")?.textContent.includes("cy")) return;
        observer.disconnect();
        done(void press("a"));
      }).observe(document.body, { subtree: true, childList: true });
      press("j");
    });
  });
  await armed(page);
  expect(await statusesOf(ws, reviews)).toEqual(["approved", "pending", "pending"]);
});

test("an arrival never moves the selection", async ({ arrive, ws }) => {
  await submitEach(ws, "ann");
  const { page } = await arrive("sam");
  await page.goto("/reviews?order=newest");
  await armed(page);
  await submitEach(ws, "bob");
  await expect(queueRows(page)).toContainText(["bob", "ann"]);
  await expect(argumentsOf(page)).toContainText("ann");
});

test("an arrival never calls back someone who is leaving for another page", async ({ arrive, ws }) => {
  const { page } = await arrive("sam");
  let deliver: () => void;
  const held = new Promise<void>((resolve) => (deliver = resolve));
  await page.route("**/settings?*", (route) => held.then(() => route.continue()));
  await page.getByRole("link", { name: "Settings" }).click();
  await ws.submit();
  await expect(queueRows(page)).toHaveCount(1);
  deliver();
  await expect(page.getByRole("heading", { name: "Settings" })).toBeVisible();
});

test("a decision shows only once it is committed, and the loser of a race learns who won", async ({
  arrive,
  ws,
}) => {
  const review = await ws.submit();
  const [sam, kim] = [await arrive("sam"), await arrive("kim")];
  await expect(card(sam.page)).toContainText(`Also open: ${kim.email}`);

  let deliver: () => void;
  const held = new Promise<void>((resolve) => (deliver = resolve));
  await sam.page.route(review.url, (route) => held.then(() => route.continue()));
  await button(sam.page, "Approve").click();
  await expect(button(sam.page, "Approve")).toHaveAttribute("aria-busy", "true");
  await expect(queueRows(sam.page)).toHaveCount(1);

  await kim.page.getByLabel("Rationale").fill("Unknown payee");
  await button(kim.page, "Deny").click();
  await expect(kim.page.getByText("You denied transfer.")).toBeVisible();
  deliver();
  await expect(card(sam.page).getByRole("alert")).toContainText(kim.email);
  await expect(card(sam.page).getByRole("status")).toContainText(`deniedby ${kim.email}`);
  await expect(sam.page.getByText("You approved")).toHaveCount(0);
  expect((await ws.envelopes(sam)).filter(({ method }) => method.startsWith("decide."))).toHaveLength(1);
});

test("a lost connection is visible, and the page catches up by itself", async ({ arrive, ws, server }) => {
  const [review] = await submitEach(ws, "ann");
  const { page } = await arrive("sam");
  await armed(page);
  await server.stop();
  await expect(page.getByText("The connection is lost")).toBeVisible();
  await button(page, "Approve").click();
  await expect(card(page)).toContainText("The server did not answer");

  await server.start();
  await submitEach(ws, "bob");
  await expect(queueRows(page)).toHaveCount(2);
  await expect(page.getByText("The connection is lost")).toHaveCount(0);
  expect(await ws.statusOf(review)).toBe("pending");
});

test("a call that its agent withdraws leaves the queue and takes no decision", async ({ arrive, ws }) => {
  const review = await ws.submit();
  const { page } = await arrive("sam");
  await armed(page);
  await ws.agent.json("POST", `/requests/${review.request_id}/cancel`);
  await expect(card(page).getByRole("status")).toContainText("cancelled");
  await expect(queueRows(page)).toHaveCount(0);
  await expect(button(page, "Approve")).toHaveCount(0);
});

test("search and filters narrow the queue, and live in the address", async ({ arrive, ws }) => {
  await ws.setRules([{ name: "Shell", tool: "run_shell", action: "review", risk: "high" }]);
  await submitEach(ws, "ann", "bob");
  await ws.submit({ command: "ls" }, { tool: "run_shell" });
  const { page } = await arrive("sam");
  await armed(page);

  await page.keyboard.press("/");
  await page.keyboard.type("BOB");
  await expect(page).toHaveURL(/q=BOB/);
  await page.reload();
  await expect(queueRows(page)).toHaveText([/bob/]);

  await armed(page);
  await button(page, "Filters").click();
  for (const [label, option, found] of [
    ["Tool", "run_shell", 1],
    ["Risk", "high", 1],
    ["Agent", "agent:payer", 3],
    ["Age", "60", 0],
  ] as const) {
    await button(page, "Clear").click();
    await page.getByLabel(label, { exact: true }).selectOption(option);
    await expect(page).toHaveURL(new RegExp(`${label.toLowerCase()}=`));
    await expect(queueRows(page)).toHaveCount(found);
  }
});

test("bulk shows what differs, leaves out flagged calls, and writes an entry each", async ({
  arrive,
  ws,
}) => {
  const reviews = await submitEach(ws, "ann", "bob", "cy", "d\u200bee");
  const sam = await arrive("sam");
  const dialog = sam.page.getByRole("dialog");
  await armed(sam.page);
  await sam.page.keyboard.press("b");

  await expect(dialog.getByRole("columnheader")).toHaveText(["Include", "to", "Agent"]);
  await expect(dialog.getByRole("link")).toContainText(["Hidden characters"]);
  await dialog.getByLabel("Include call 3").uncheck();
  await button(sam.page, "Approve 2 calls").click();
  await expect(sam.page.getByText("You approved 2 calls.")).toBeVisible();
  expect(await statusesOf(ws, reviews)).toEqual(["approved", "approved", "pending", "pending"]);
  expect((await ws.envelopes(sam)).filter(({ method }) => method === "decide.approve")).toHaveLength(2);

  await button(sam.page, "Decide in bulk").click();
  await dialog.getByLabel("Rationale").fill("Not this month");
  await button(sam.page, "Deny 1 call").click();
  expect(await ws.answerTo(reviews[2])).toContain("Not this month");
});

test("abstaining, or asking a colleague whom the rule allows, leaves the call open", async ({
  arrive,
  ws,
}) => {
  const [sam, kim] = [await arrive("sam"), await arrive("kim"), await ws.addPerson("lee")];
  await ws.setRules([{ name: "Treasury", action: "review", reviewers: [sam.email, kim.email] }]);
  const review = await ws.submit();

  await button(sam.page, "Ask a colleague").click();
  await expect(sam.page.getByRole("dialog").getByRole("option")).toHaveText([/kim/]);
  await sam.page.getByLabel("Reason").fill("Is this payee yours?");
  await button(sam.page, "Ask").click();
  await expect(card(kim.page)).toContainText("asks you: Is this payee yours?");

  await button(kim.page, "Abstain").click();
  await kim.page.getByLabel("Reason").fill("It is my own expense");
  await kim.page.keyboard.press("Enter");
  await expect(queueRows(kim.page)).toContainText(["you abstained"]);
  expect(await ws.statusOf(review)).toBe("pending");
  const steps = (await ws.envelopes(sam)).filter(({ params }) => params.task_id === review.id);
  expect(steps.slice(-3).map(({ method }) => method)).toEqual([
    "review.request",
    "abstain.declare",
    "review.request",
  ]);
});

test("an edit that a colleague's overtakes is kept, and never sent unseen", async ({ arrive, ws }) => {
  await ws.setRules([{ name: "Two", action: "review", approvals: 2 }]);
  const review = await ws.submit();
  const [{ page }, kim] = [await arrive("sam"), await ws.addPerson("kim")];
  await button(page, "Edit").click();
  await typeJson(page, '{"amount": 70, "to": "acct-7"}');
  await kim.decide(review, { decision: "edit", args: { amount: 100, to: "acct-8" }, rationale: "Moved" });

  await expect(card(page)).toContainText("This call changed while you were editing it.");
  await expect(button(page, "Approve")).toBeDisabled();
  await button(page, "Go on with my edit").click();
  await expect(button(page, "Approve with 2 changes")).toBeEnabled();
});

test("desktop notices are opt-in, and never show the call", async ({ arrive, ws }) => {
  const { page } = await arrive("sam");
  // A headless browser has no desktop, and always has the focus.
  await page.evaluate(() => {
    const shown = [];
    class Notification {
      static requestPermission = async () => "granted";
      constructor(_, { body }) {
        shown.push(body);
      }
    }
    Object.assign(window, { shown, Notification });
    document.hasFocus = () => false;
  });
  await submitEach(ws, "ann");
  await expect(page).toHaveTitle(/^\(1\)/);
  await button(page, "Desktop notices").click();
  await expect(button(page, "Desktop notices")).toHaveAttribute("aria-pressed", "true");
  await submitEach(ws, "bob");
  await expect.poll(() => page.evaluate("shown")).toEqual(["2 calls waiting for review"]);
});
