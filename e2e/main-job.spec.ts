import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { PASSWORD } from "@/test/served-workspace";
import { launchServer, type Server } from "@/test/server";
import { runAgent } from "./support/agent";
import { button, signIn, typeJson } from "./support/fixtures";

let server: Server;
test.afterEach(() => server.remove());

test("from a new server to a real agent's calls, decided in the browser and on a chain that verifies", async ({
  page,
}) => {
  test.slow();
  server = await launchServer({ env: { COUNTERSIGN_ADMIN_KEY: "" }, firstStart: true });
  const link = server.output.match(/http\S+set-up\S+/)[0];
  const executions = (output: string) => output.match(/^transfer ran.*/gm) ?? [];
  const verdict = page.getByRole("status", { name: "Verdict" });

  const key = await test.step("the printed link makes the first admin, once", async () => {
    await page.goto(link);
    await page.getByLabel("Your name").fill("Sam");
    await page.getByLabel("Email").fill("sam@example.org");
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByLabel("Workspace").fill("Payments");
    await button(page, "Create workspace").click();

    await page.getByRole("link", { name: "Make a key for the agent" }).click();
    await page.getByLabel("Agent name").fill("payer");
    await button(page, "Create agent key").click();
    const key = (await page.getByRole("figure", { name: "New key" }).innerText()).match(/csk_\S+/)[0];

    await page.goto(link);
    await expect(page.getByRole("heading")).toHaveText("This link is no longer valid");
    await page.goto(`${server.url}/reviews`);
    return key;
  });

  await test.step("after Approve the tool runs with the original arguments", async () => {
    const run = runAgent(server.url, key);
    await button(page, "Approve").click();
    expect(executions(await run)).toEqual(["transfer ran: amount=100 to=acct-7"]);
  });

  await test.step("after Deny it does not run, and the model is told why", async () => {
    await expect(page.getByRole("heading", { name: "Connect an agent" })).toBeVisible();
    const run = runAgent(server.url, key);
    await page.getByLabel("Rationale").fill("Unknown payee");
    await button(page, "Deny").click();
    expect(executions(await run)).toEqual([]);
    expect(await run).toContain("Unknown payee");
  });

  await test.step("after Edit it runs with the new amount", async () => {
    await expect(page.getByRole("heading", { name: "Connect an agent" })).toBeVisible();
    const run = runAgent(server.url, key);
    await expect(page.getByRole("article")).toContainText(/This same call was denied.*Unknown payee/);
    await button(page, "Edit").click();
    await typeJson(page, '{"amount": 50, "to": "acct-7"}');
    await expect(page.getByRole("deletion")).toHaveText("100");
    await expect(page.getByRole("insertion")).toHaveText("50");
    await page.getByLabel("Rationale").fill("Above the limit");
    await page.getByLabel("Tags").fill("limit");
    await page.getByLabel("Intent preserved").uncheck();
    await button(page, "Approve with 1 change").click();
    expect(executions(await run)).toEqual(["transfer ran: amount=50 to=acct-7"]);
    expect(await run).toContain("Above the limit");
  });

  const override =
    await test.step("the chain verifies in the browser, shows the edit and exports it", async () => {
      await page.getByRole("link", { name: "Chain", exact: true }).click();
      await expect(verdict).toHaveAttribute("data-tone", "good");

      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("link", { name: "Export JSON", exact: true }).click(),
      ]);
      const { audit } = JSON.parse(await readFile(await download.path(), "utf8"));
      const review = ["task.create", "task.complete", "review.request", "decide.override"];
      const methods = [...review, "countersign.claim", "countersign.outcome"];
      expect(audit.slice(-6).map((entry) => entry.envelope.method)).toEqual(methods);
      expect(audit.at(-3).envelope.params).toMatchObject({
        from: "human:sam@example.org",
        diff: [{ op: "replace", path: "/args/amount", value: 50 }],
        rationale: "Above the limit",
        tags: ["limit"],
        intent_preserved: false,
      });

      await page.getByRole("link", { name: /sam@example.org edited transfer/ }).click();
      await expect(page.getByRole("list", { name: "Story" })).toContainText(new RegExp(methods.join(".*")));
      await expect(page.getByRole("insertion")).toHaveText("50");
      return audit.at(-3).seq;
    });

  await test.step("an entry altered with SQL turns it red", async () => {
    await server.tamper(({ $client }) =>
      $client.unsafe(
        `set session_replication_role = replica;
       update entries set envelope = replace(envelope, '"value":50', '"value":5') where seq = ${override}`,
      ),
    );
    await page.goto(`${server.url}/chain`);
    await expect(verdict).toHaveAttribute("data-tone", "bad");
    await verdict.getByRole("link", { name: `entry ${override}` }).click();
    await button(page, "Proof").click();
    await expect(page.getByRole("dialog")).toContainText("The links differ");
  });
});

test("the demo has history, and calls that a newcomer can decide at once", async ({ page }) => {
  server = await launchServer({
    command: "demo",
    ready: /Password +\w+\n/,
    env: { DATABASE_URL: "postgres://never-used" },
  });
  await page.goto(server.url);
  await signIn(page, server.output.match(/Email +(\S+)/)[1], server.output.match(/Password +(\w+)/)[1]);

  const queue = page.getByRole("region", { name: "Queue" });
  for (const tool of ["transfer", "send_email", "run_sql", "run_shell"])
    await expect(queue).toContainText(tool);
  await button(page, "Approve").click();
  await expect(page.getByText("You approved transfer.")).toBeVisible();

  await button(page, "History").click();
  await expect(queue).toContainText(/\dd ago/);
  await page.getByRole("link", { name: "Chain", exact: true }).click();
  await expect(page.getByRole("status", { name: "Verdict" })).toHaveAttribute("data-tone", "good");
});
