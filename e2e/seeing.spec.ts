import { button, card, expect, queueRows, test } from "./support/fixtures";

test("a long command is shown to its end, with each hidden character named", async ({ arrive, ws }) => {
  const command = `ls ${"a".repeat(1900)}\u202e\u200b${"\n".repeat(31)}rm -rf /srv/data`;
  await ws.submit({ command }, { tool: "run_shell" });
  const { page } = await arrive("sam");

  await expect(card(page)).toContainText("a".repeat(1900));
  await expect(page.getByText("rm -rf /srv/data", { exact: true })).toBeInViewport();
  await expect(page.getByRole("mark")).toHaveText([
    /U\+202E RIGHT-TO-LEFT OVERRIDE.*U\+200B ZERO WIDTH SPACE/,
    "30 blank lines",
  ]);
  await expect(card(page)).toContainText("Invisible or direction-changing characters in command");
  await expect(card(page)).toContainText("Blank padding in command");
  expect(await page.locator("body").innerText()).not.toMatch(/[\u202e\u200b]/);
});

test("disguises are revealed in keys and tool names too, in the queue as well", async ({ arrive, ws }) => {
  await ws.submit({ "t\u200bo": "p\u0430ypal.com", memo: "rent " }, { tool: "tr\u0430nsfer" });
  const { page } = await arrive("sam");

  await expect(card(page).getByRole("heading", { level: 2 })).toContainText("U+0430 CYRILLIC");
  await expect(card(page).getByRole("term").first()).toContainText("U+200B");
  await expect(card(page).getByRole("definition")).toContainText(["U+0430 CYRILLIC", "1 space"]);
  await expect(queueRows(page)).toContainText(["tr\u0430⟨CYRILLIC⟩nsfer"]);
});

test("each argument has its type and its digits, and markup stays text", async ({ arrive, ws }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await ws.submit(
    `{"id": 2512292042121000001, "rate": 0.10, "count": "5", "ok": false, "note": null, "html": "${markup}",
      "sql": "DELETE FROM users\\nWHERE 1 = 1"}`,
    { metadata: { c1: { reason: markup } } },
  );
  const { page } = await arrive("sam");

  await expect(card(page).getByRole("definition")).toHaveText([
    "2512292042121000001number",
    "0.10number",
    "5string",
    "falseboolean",
    "nullnull",
    `${markup}string`,
    "DELETE FROM usersWHERE 1 = 1",
  ]);
  await expect(card(page).getByRole("term").last()).toContainText("SQL");
  await expect(card(page).locator("[data-line]")).toHaveCount(2);
  await expect(page.getByRole("region", { name: "Context" })).toContainText(`unverified${markup}`);
  await expect(page.locator("img")).toHaveCount(0);
});

test("history speaks beside the fields: a new value, a large number, a repeat, a denial", async ({
  arrive,
  ws,
}) => {
  const { page, decide } = await arrive("sam");
  for (let amount = 98; amount < 104; amount++) await decide(await ws.submit({ amount, to: "acct-7" }));
  const odd = { amount: 9000, to: "acct-666" };

  const first = await ws.submit(odd);
  await page.goto(first.url);
  await expect(card(page).getByRole("definition")).toContainText([/× the usual 10\d/, "New: in none of"]);

  await page.goto((await ws.submit(odd)).url);
  await expect(card(page)).toContainText(/This repeats a call.*still waiting/);

  await decide(first, { decision: "deny", rationale: "Unknown payee" });
  await page.reload();
  await expect(card(page)).toContainText(/This same call was denied.*Unknown payee/);
});

test("half a megabyte is all there, and can be decided", async ({ arrive, ws }) => {
  const rows = Array.from({ length: 5000 }, (_, i) => ({ sku: `sku-${i}` }));
  const review = await ws.submit({ rows, body: `${"word ".repeat(80_000)}the end` });
  const { page } = await arrive("sam");

  const shown = await card(page).textContent();
  for (const ending of ['{"sku":"sku-4999"}', "the end"]) expect(shown).toContain(ending);
  await button(page, "Approve").click();
  expect(await ws.answerTo(review)).toContain("tool-approved");
});
