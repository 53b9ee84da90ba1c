import { Webhook } from "standardwebhooks";
import { openReceiver } from "@/test/receiver";
import { client, createWorkspace } from "@/test/served-workspace";
import { launchServer } from "@/test/server";
import { button, card, expect, queueRows, signIn, test, typeJson } from "./support/fixtures";

test("history tells approved from run, and shows what ran instead", async ({ arrive, ws }) => {
  const sam = await arrive("sam");
  const { page } = sam;
  const reviews = [];
  for (const amount of [1, 2, 3, 100]) reviews.push(await sam.decide(await ws.submit({ amount })));
  const [, unknown, faithful, wayward] = reviews.map(({ id }) => `/reviews/${id}`);
  await ws.agent.json("POST", `${unknown}/claim`, { claimant: "a" });
  await ws.agent.json("POST", `${faithful}/outcome`, { status: "succeeded", args: { amount: 3 } });
  await ws.agent.json("POST", `${wayward}/outcome`, { status: "succeeded", args: { amount: 50 } });

  await page.goto(`${unknown}?view=history`);
  await expect(queueRows(page)).toHaveText([/ran differently$/, /ran$/, /outcome unknown$/, /not claimed$/]);
  await expect(card(page)).toContainText("It may or may not have run.");
  await queueRows(page).first().click();
  await page.getByRole("link", { name: "See what ran" }).click();
  await expect(page.getByRole("deletion")).toHaveText("100");
  await expect(page.getByRole("insertion")).toHaveText("50");
});

test("a review that is opened through /chap is decided at the desk, whatever its shape", async ({
  arrive,
  ws,
}) => {
  const { page } = await arrive("sam");
  const as = { workspace: ws.id, from: "agent:payer" };
  const made = { ...as, kind: "reply", input: {}, assignee: as.from, review_required: true };
  const { task_id } = await ws.agent.chap("task.create", made);
  await ws.agent.chap("task.complete", { ...as, task_id, output: "Dear customer, no." });

  await expect(card(page)).toContainText("Dear customer, no.");
  await button(page, "Edit").click();
  await typeJson(page, '{"value": "Dear customer, yes."}');
  await page.getByLabel("Rationale").fill("Kinder");
  await button(page, "Approve with 1 change").click();
  expect(await ws.answerTo({ request_id: task_id })).toContain(
    '"override_args":{"value":"Dear customer, yes."}',
  );
});

test("a relayed decision is marked as that wherever its decider is named", async ({ arrive, ws, server }) => {
  const { page, participant, email } = await arrive("ada", "admin");
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Agent name").fill("bridge");
  await page.getByLabel("Relay").check();
  await button(page, "Create agent key").click();
  const relay = client(
    server.url,
    (await page.getByRole("figure", { name: "New key" }).innerText()).match(/csk_\S+/)[0],
  );

  const as = { workspace: ws.id, from: "agent:payer" };
  const { task_id } = await relay.chap("task.create", {
    ...as,
    kind: "deploy",
    input: {},
    assignee: as.from,
  });
  await relay.chap("review.request", { ...as, task_id, artefact: { to: "production" }, to: participant });
  await relay.chap("decide.approve", { ...as, from: participant, task_id });

  const marked = `${email} (relayed by bridge)`;
  await page.goto(`/reviews/${task_id}?view=history`);
  await expect(queueRows(page)).toHaveText([/relayed$/]);
  expect((await card(page).innerText()).match(/ada@\S+( \(relayed by bridge\))?/g)).toEqual([marked, marked]);
  await page.getByRole("link", { name: "See it on the chain" }).click();
  await expect(page.getByRole("list", { name: "Story" })).toContainText(`${marked} approved deploy`);
});

test("an admin adds a webhook, tests it and reads its log, and its link decides nothing", async ({
  browser,
}) => {
  const receiver = await openReceiver(200);
  const server = await launchServer({ env: { COUNTERSIGN_ALLOW_PRIVATE_WEBHOOKS: "true" } });
  const page = await browser.newPage();
  try {
    const ws = await createWorkspace(server.url);
    await page.goto(`${server.url}/settings/notifications`);
    await signIn(page, (await ws.addPerson("ada", "admin")).email);
    await page.getByLabel("Send as").selectOption("json");
    await page.getByLabel("URL").fill(` ${receiver.url} `);
    await button(page, "Add").click();
    const secret = await page.getByRole("figure", { name: "Signing secret" }).innerText();
    await button(page, "Send a test").click();
    await expect(page.getByRole("dialog")).toContainText("deliveredtestHTTP 200");

    const review = await ws.submit();
    await expect(page.getByRole("dialog")).toContainText("deliveredreview.opened");
    const { body, headers } = receiver.heard[1];
    await page.goto(new Webhook(secret.trim()).verify(body, headers).data.url);
    await expect(button(page, "Approve")).toBeEnabled();
    expect(await ws.statusOf(review)).toBe("pending");
  } finally {
    await page.close();
    await server.remove();
    receiver.close();
  }
});

test("the API reference asks nothing of any other host", async ({ arrive, server }) => {
  const { page } = await arrive("sam");
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/settings/api");
  await page.getByText("/reviews/{id}/claim").click();
  await expect(page.getByText("Random for each attempt")).toBeVisible();
  expect([...origins]).toEqual([server.url]);
});
