import { armed, button, expect, test } from "./support/fixtures";

async function memory(url: string, key: string, path: string, body: object) {
  const headers = { authorization: `Bearer ${key}` };
  const request = { method: "POST", headers, body: JSON.stringify({ scope_id: "default", ...body }) };
  return (await fetch(`${url}/api/memory/v1/${path}`, request)).json();
}

test("a reviewer sees what led to a call, and reuses a rationale with one key", async ({
  ws,
  arrive,
  server,
}) => {
  const sam = await ws.addPerson("sam");
  await sam.decide(await ws.submit({ to: "globex" }), {
    decision: "deny",
    rationale: "Globex is disputed",
    tags: ["payee"],
  });
  await sam.decide(await ws.submit({ to: "acme" }), {
    decision: "deny",
    rationale: "No order",
    tags: ["no-po"],
  });
  const content = JSON.stringify({ event: "user_prompt", payload: { text: "Pay <b>Acme</b> today" } });
  await memory(server.url, ws.agent.key, "sources/content", {
    source_id: "1",
    content,
    metadata: { run_id: "r1" },
  });
  const review = await ws.submit({ to: "acme", amount: 5 }, { run_id: "r1" });

  const { page } = await arrive("kim");
  await expect(page.getByRole("region", { name: "Context" })).toContainText("Pay <b>Acme</b> today");
  await page.getByLabel("Rationale").fill("Again.");
  await page.getByLabel("Rationale").blur();
  await page.keyboard.press("2");
  await page.keyboard.press("1");
  await expect(page.getByLabel("Rationale")).toHaveValue("Again.\nNo order");
  await armed(page);
  await page.keyboard.press("d");
  expect(JSON.parse(await ws.answerTo(review)).results.metadata.c1).toMatchObject({
    rationale: "Again.\nNo order",
    tags: ["no-po"],
  });
});

test("an admin searches, shares and retires a memory, and previews each effect", async ({ ws, arrive }) => {
  await ws.operator.json("POST", `/workspaces/${ws.id}/keys`, { participant: "agent:other" });
  const { page, decide } = await arrive("ada", "admin");
  for (const to of ["acme", "globex"])
    await decide(await ws.submit({ to }), { decision: "deny", rationale: `Never ${to}` });
  await page.getByRole("link", { name: "Memory" }).click();
  const listed = page.getByRole("list", { name: "Memories" }).getByRole("listitem");
  await expect(listed).toHaveCount(2);
  await page.getByPlaceholder("Search memories").fill("ACME");
  await expect(listed).toHaveText([/Never acme/]);

  const preview = page.getByRole("region", { name: "Preview a recall" });
  const expectRecall = async (text: string) => {
    await button(page, "Preview").click();
    await expect(preview).toContainText(text);
  };
  await preview.getByRole("combobox", { name: "As" }).selectOption("other");
  await preview.getByLabel("Prompt").fill("Pay Acme");
  await expectRecall("It would recall nothing.");

  await button(page, "Share this memory").click();
  await button(page, "Share").click();
  await expect(button(page, "Stop sharing")).toBeVisible();
  await expectRecall("Never acme");

  await button(page, "Retire").click();
  await expect(page.getByText("No memory matches")).toBeVisible();
  await expectRecall("It would recall nothing.");
  await button(page, "Retired").click();
  await expect(button(page, "Bring back")).toBeVisible();
});
