import { armed, button, card, expect, test, typeJson } from "./support/fixtures";

const withSchema = (parameters: object) => ({ tools: { transfer: { parameters } } });
const TRANSFER = withSchema({
  type: "object",
  properties: {
    amount: { type: "integer", maximum: 500 },
    to: { type: "string" },
    speed: { enum: ["slow", "fast"] },
  },
  required: ["amount", "to"],
});

async function send(page, label = "Approve with 1 change") {
  await page.getByLabel("Rationale").fill("Corrected");
  await button(page, label).click();
}

test("the form and the JSON are one draft, which survives a reload and keeps its types", async ({
  arrive,
  ws,
}) => {
  const review = await ws.submit({ amount: 100, to: "acct-7" }, TRANSFER);
  const { page } = await arrive("sam");
  await button(page, "Edit").click();
  await page.getByLabel("amount", { exact: true }).fill("50");
  await button(page, "Add speed").click();
  await page.getByLabel("speed", { exact: true }).selectOption('"fast"');
  await button(page, "JSON").click();
  await expect(page.getByLabel("Arguments as JSON")).toContainText(/"amount": 50,.*"speed": "fast"/);

  await page.getByLabel("Arguments as JSON").fill('{"amount": 50, "to": "acct-8", "speed": "fast"}');
  await page.getByLabel("Rationale").fill("Wrong account");
  await page.reload();
  await expect(page.getByLabel("to", { exact: true })).toHaveValue("acct-8");
  await expect(page.getByLabel("Rationale")).toHaveValue("Wrong account");
  await button(page, "Approve with 3 changes").click();
  expect(JSON.parse(await ws.answerTo(review)).results.approvals.c1.override_args).toEqual({
    amount: 50,
    to: "acct-8",
    speed: "fast",
  });
});

test("an edit of one field leaves every other digit and type as it was", async ({ arrive, ws }) => {
  const rest = '"id":2512292042121000001,"rate":0.10,"ok":false,"tags":["a"],"nul":"\\u0000"';
  const review = await ws.submit(`{${rest},"note":"a"}`, withSchema({ type: "object" }));
  const sam = await arrive("sam");
  await button(sam.page, "Edit").click();
  await sam.page.getByLabel("note", { exact: true }).fill("b");
  await send(sam.page);

  expect(await ws.answerTo(review)).toContain(`"override_args":{${rest},"note":"b"}`);
  expect((await ws.envelopes(sam)).at(-1).params.diff).toEqual([
    { op: "replace", path: "/args/note", value: "b" },
  ]);
});

test("an edit under __proto__ or constructor is shown, and returned", async ({ arrive, ws }) => {
  const review = await ws.submit('{"__proto__": {"a": 1}, "constructor": 2}');
  const { page } = await arrive("sam");
  await button(page, "Edit").click();
  await typeJson(page, '{"__proto__": {"a": 3}, "constructor": "2"}');
  await expect(page.getByRole("insertion")).toHaveText(["3", "2"]);
  await expect(page.getByRole("region", { name: "Diff" })).toContainText("from number to string");
  await send(page, "Approve with 2 changes");
  expect(await ws.answerTo(review)).toContain('"override_args":{"__proto__":{"a":3},"constructor":"2"}');
});

test("what breaks the schema, or is not yet a value, is named and cannot be sent", async ({ arrive, ws }) => {
  await ws.submit({ amount: 100, to: "acct-7" }, TRANSFER);
  const { page } = await arrive("sam");
  const [amount, approve] = [page.getByLabel("amount", { exact: true }), button(page, /^Approve/)];
  await button(page, "Edit").click();

  await amount.fill("900");
  await expect(page.getByRole("region", { name: "Editor" })).toContainText(/greater than 500/);
  await expect(approve).toBeDisabled();
  await amount.fill("400");
  await expect(approve).toBeEnabled();
  await amount.fill("1,200");
  await expect(card(page)).toContainText("with no separators");
  await expect(approve).toBeDisabled();
  await typeJson(page, '{"amount": 1, "amount": 2}');
  await expect(card(page).getByRole("alert")).toContainText("twice");
  await expect(approve).toBeDisabled();
});

test("a schema can neither fetch nor stall, and the server has the last word", async ({ arrive, ws }) => {
  const endless = { type: "string", pattern: "^(a+)+$" };
  const review = await ws.submit(
    { to: "a", other: 1 },
    withSchema({ properties: { to: endless, other: { $ref: "/api/health?schema" } } }),
  );
  const { page } = await arrive("sam");
  const fetched: string[] = [];
  page.context().on("request", (request) => fetched.push(request.url()));

  await button(page, "Edit").click();
  await page.getByLabel("to", { exact: true }).fill(`${"a".repeat(60)}!`);
  await send(page);
  await expect(card(page)).toContainText("takes too long");
  expect(await ws.statusOf(review)).toBe("pending");
  expect(fetched.filter((url) => url.endsWith("?schema"))).toEqual([]);
});

test("a call that is not editable offers no Edit", async ({ arrive, ws }) => {
  await ws.submit(undefined, { editable: false });
  const { page } = await arrive("sam");
  await armed(page);
  await page.keyboard.press("e");
  await expect(button(page, "Edit")).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Editor" })).toHaveCount(0);
});

test("a typed answer is the tool's return value, as text or as JSON", async ({ arrive, ws }) => {
  const { page } = await arrive("sam");
  const calls = [{ tool_name: "ask_owner", args: { question: "Which?" }, tool_call_id: "c1" }];
  for (const [as, returned] of [
    ["Text", '"1.50"'],
    ["JSON", "1.50"],
  ]) {
    const review = await ws.submit(undefined, { approvals: [], calls });
    await page.goto(review.url);
    await button(page, as).click();
    await page.getByLabel("Result for the agent").fill("1.50");
    await button(page, "Answer").click();
    expect(await ws.answerTo(review)).toContain(`{"kind":"tool-return","return_value":${returned}}`);
  }
});

test("a call can be edited and decided on a phone", async ({ arrive, ws }) => {
  const { page } = await arrive("sam");
  await page.setViewportSize({ width: 390, height: 844 });
  const review = await ws.submit({ amount: 100, to: "acct-7" }, TRANSFER);
  await page.getByRole("link", { name: /transfer/ }).click();
  await button(page, "Edit").click();
  await page.getByLabel("amount", { exact: true }).fill("50");

  for (const part of [page.getByRole("insertion"), button(page, "Approve with 1 change")])
    await expect(part).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await send(page);
  expect(await ws.answerTo(review)).toContain('"amount":50');
});
