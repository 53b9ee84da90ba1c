import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { launchServer, type Server } from "@/test/server";
import { armed, button, signIn } from "./support/fixtures";

let demo: Server;
test.beforeAll(async () => {
  demo = await launchServer({ command: "demo", ready: /Password +\w+\n/ });
});
test.afterAll(() => demo.remove());

async function expectNoViolations(page: Page, screen: string) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // Half-way through a transition, a colour is one that nobody is left looking at.
    await page.waitForFunction(() => !document.getAnimations().some((each) => each instanceof CSSTransition));
    const axe = new AxeBuilder({ page });
    // Only the colours differ in the dark.
    const { violations } = await (colorScheme === "dark"
      ? axe.withRules(["color-contrast", "link-in-text-block"])
      : axe
    ).analyze();
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    expect.soft(found, `${screen}, ${colorScheme}`).toEqual([]);
  }
}

test("axe finds nothing on any screen, in light or dark", async ({ page }) => {
  test.setTimeout(240_000);
  const visit = async (path: string, sign: string | RegExp) => {
    await page.goto(`${demo.url}${path}`);
    await page.getByText(sign).filter({ visible: true }).first().waitFor();
    await expectNoViolations(page, path);
  };
  const open = async (opener: string, sign: string | RegExp) => {
    await button(page, opener).click();
    await page.getByText(sign).first().waitFor();
    await expectNoViolations(page, opener);
  };

  await visit("/invitations/unknown", "no longer valid");
  await visit("/nowhere", "not");
  await visit("/sign-in", "Password");
  await signIn(page, demo.output.match(/Email +(\S+)/)[1], demo.output.match(/Password +(\w+)/)[1]);
  await armed(page);
  await expectNoViolations(page, "the desk");

  for (const [opener, sign] of [
    ["Keyboard shortcuts", "This list"],
    ["Ask a colleague", "stays open"],
    ["Decide in bulk", "Left out"],
  ]) {
    await open(opener, sign);
    await button(page, "Close").click();
  }
  await button(page, "Edit").click();
  await page.getByLabel("amount", { exact: true }).fill("1");
  await open("Filters", "Your changes");
  await open("JSON", '"amount"');

  await visit("/reviews?tool=run_shell", "Approve");
  await visit("/reviews?view=history&status=edited", "Changed by");
  await visit("/settings", "Invite");
  await visit("/settings/rules", "Add a rule");
  await visit("/settings/notifications", "Send as");
  await visit("/settings/api", "Submit calls");
  await visit("/memory?q=globex", "Agent's note");
  await page.getByLabel("Prompt").fill("Pay Globex and email Noor");
  await open("Preview", "in a packet of");
  await visit("/insights", "Time to decision");
  await visit("/chain?decision=edit&by=person", "Verified");
  await page.getByText("What was checked").click();
  await open("Check the server's tables", "The server did the checking");
  await page
    .getByRole("link", { name: /edited/ })
    .first()
    .click();
  await open("Story", "Printable page");
  await open("Proof", "The links match");
  await visit(await page.getByRole("link", { name: "Printable page" }).getAttribute("href"), "Times in UTC");
});
