import { button, card, expect, queueRows, test, typeJson } from "./support/fixtures";

const above = (value: number) => [{ path: "/amount", op: "gt", value }];
const context = (page) => page.getByRole("region", { name: "Context" });

async function edit(page, amount: number) {
  await button(page, "Edit").click();
  await typeJson(page, JSON.stringify({ amount, to: "acct-7" }));
  await page.getByLabel("Rationale").fill("Corrected");
  await button(page, "Approve with 1 change").click();
}

test("an admin sees what a rule would have done before saving it", async ({ arrive, ws }) => {
  const ada = await arrive("ada", "admin");
  const { page } = ada;
  await ada.decide(await ws.submit({ amount: 5 }), { decision: "deny", rationale: "No" });
  await ada.decide(await ws.submit({ amount: 500 }));

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Rules" }).click();
  await button(page, "Add a rule").click();
  await page.getByLabel("Rule name").fill("Small change");
  await page.getByLabel("Tool").fill("transfer*");
  await page.getByLabel("Action").selectOption("allow");
  await button(page, "Add a condition").click();
  await page.getByLabel("Argument").fill("amount");
  await page.getByLabel("Comparison").selectOption("lte");
  await page.getByLabel("Value").fill("10.50");
  await button(page, "Preview and save").click();

  await expect(page.getByRole("dialog")).toContainText("2 calls, 1 would have been treated differently");
  await expect(page.getByRole("dialog")).toContainText("1 call that a reviewer edited or denied");
  expect((await ws.submit({ amount: 6 })).status).toBe("pending");
  await button(page, "Save rules").click();
  await expect(page.getByText("The rules are saved.")).toBeVisible();

  const statusOf = async (amount: string) => (await ws.submit(`{"amount": ${amount}}`)).status;
  expect(await statusOf("10.5")).toBe("approved");
  expect(await statusOf("10.500000000000000001")).toBe("pending");
  expect(await statusOf('"7"')).toBe("pending");
  expect((await ws.envelopes(ada)).find(({ method }) => method === "countersign.set_policy")).toMatchObject({
    params: { from: ada.participant, rules: [{ name: "Small change" }] },
  });
});

test("two people must approve, and an edit voids the vote before it", async ({ arrive, ws }) => {
  await ws.setRules([{ name: "Large transfers", when: above(1000), action: "review", approvals: 2 }]);
  const review = await ws.submit({ amount: 5000, to: "acct-7" });
  const [sam, kim] = [await arrive("sam"), await arrive("kim")];
  await expect(context(sam.page)).toContainText("Large transfers0 of 2 approvals");

  await button(sam.page, "Approve").click();
  await expect(context(kim.page)).toContainText("1 of 2 approvals");
  // Below the rule's threshold, and still held to it.
  await edit(kim.page, 900);
  await expect(kim.page.getByText("It needs more.")).toBeVisible();
  expect(await ws.statusOf(review)).toBe("pending");

  await expect(card(sam.page)).toContainText(`Changed by ${kim.email}`);
  await expect(sam.page.getByRole("insertion")).toHaveText("900");
  await button(sam.page, "Approve").click();
  expect(await ws.answerTo(review)).toContain('"override_args":{"amount":900');
});

test("an edit is judged afresh: it can be refused, or need other people", async ({ arrive, ws }) => {
  const [sam, kim] = [await arrive("sam"), await arrive("kim")];
  await ws.setRules([
    { name: "Never this much", when: above(9000), action: "deny" },
    { name: "Treasury", when: above(1000), action: "review", reviewers: [kim.email] },
  ]);
  const review = await ws.submit();

  await edit(sam.page, 9500);
  await expect(card(sam.page).getByRole("alert")).toContainText("Never this much");
  await button(sam.page, "Discard").click();
  await edit(sam.page, 2000);
  await expect(context(kim.page)).toContainText(`Treasury0 of 1 approval, from ${kim.email}`);
  await button(kim.page, "Approve").click();
  expect(await ws.answerTo(review)).toContain('"amount":2000');

  await sam.page.goto((await ws.submit({ amount: 3000 })).url);
  await expect(card(sam.page)).toContainText("This call's rules name other reviewers.");
});

test("a deadline that passes while the server is down still fires", async ({ arrive, ws, server }) => {
  await ws.setRules([{ name: "Quick", action: "review", expires_in: 2 }]);
  const { page, decide } = await arrive("sam");
  const review = await ws.submit();
  await server.stop("SIGKILL");
  await page.waitForTimeout(2000);
  await server.start();

  expect(await ws.answerTo(review)).toMatch(/tool-denied.*expired/);
  await page.goto(review.url);
  await expect(card(page).getByRole("status")).toContainText("expired");
  await expect(queueRows(page)).toHaveCount(0);
  await expect(decide(review)).rejects.toThrow(/^409/);
});

test("the stop switch holds every release until it is lifted", async ({ arrive, ws }) => {
  await ws.setRules([{ name: "Reads", tool: "read", action: "allow" }]);
  const review = await ws.submit();
  const [ada, sam] = [await arrive("ada", "admin"), await arrive("sam")];
  await ada.page.getByRole("link", { name: "Settings" }).click();
  await ada.page.getByRole("link", { name: "Rules" }).click();
  await ada.page.getByLabel("Reason").fill("Incident 7");
  await button(ada.page, "Stop all releases").click();

  await expect(sam.page.getByText("Releases are stopped.")).toBeVisible();
  await expect(button(sam.page, "Approve")).toBeDisabled();
  await expect(sam.decide(review)).rejects.toThrow(/^409.*stopped/);
  expect((await ws.submit({}, { tool: "read" })).status).toBe("pending");

  await button(ada.page, "Resume releases").click();
  await button(sam.page, "Approve").click();
  expect(await ws.answerTo(review)).toContain("tool-approved");
  expect((await ws.envelopes(ada)).map(({ method }) => method)).toEqual(
    expect.arrayContaining(["countersign.stop", "countersign.resume"]),
  );
});
