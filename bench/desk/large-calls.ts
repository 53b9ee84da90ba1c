import type { Page } from "@playwright/test";
import { button } from "@/e2e/support/fixtures";
import type { Workspace } from "@/test/served-workspace";
import { report } from "../support/measure";
import { longestTask, reportSamples, timeKey } from "./stopwatch";

const range = <T>(length: number, item: (i: number) => T): T[] => Array.from({ length }, (_, i) => item(i));
const prose = (bytes: number): string =>
  range(bytes / 5, (i) => `word${i % 997}`)
    .join(" ")
    .slice(0, bytes);
const fields = (count: number, bytes: number): object =>
  Object.fromEntries(range(count, (i) => [`field_${i}`, prose(bytes / count - 15)]));

const EDITED = [
  ["100 kB in 2,000 fields, as JSON", "JSON", fields(2000, 100_000)],
  ["100 kB in 80 fields, in the form", "Form", fields(80, 100_000)],
  ["100 kB in one string, as JSON", "JSON", { body: prose(100_000) }],
] as const;

const OPENED = [
  ["500 kB in one string", { body: prose(500_000) }],
  ["500 kB in 10,000 fields", fields(10_000, 500_000)],
  ["500 kB in 250 fields", fields(250, 500_000)],
  ["a 5,000-item array", { rows: range(5000, (i) => ({ id: i, sku: `sku-${i}`, price: i + 0.5 })) }],
  ["500 kB, every other character hidden", { body: "a\u200b".repeat(125_000) }],
  [
    "500 kB of hidden characters in 250 fields",
    Object.fromEntries(range(250, (i) => [`field_${i}`, "a\u200b".repeat(495)])),
  ],
] as const;

const SCHEMA = { parameters: { type: "object" } };

export async function measureTyping(page: Page, ws: Workspace): Promise<void> {
  for (const [name, view, args] of EDITED) {
    const review = await ws.submit(args, { tools: { transfer: SCHEMA } });
    await page.goto(review.url);
    await button(page, "Edit").click();
    await button(page, view).click();
    if (view === "JSON") {
      await page.getByLabel("Arguments as JSON").focus();
      // To just inside the closing quote of the last value.
      for (const key of ["Control+End", "ArrowLeft", "ArrowLeft", "ArrowLeft"])
        await page.keyboard.press(key);
    } else {
      await page.getByLabel("field_0", { exact: true }).focus();
    }
    await page.keyboard.type("Q");
    await reportSamples(`Keystroke to diff, ${name}`, 30, async (i) => {
      await page.waitForTimeout(150);
      return timeKey(page, "z", { selector: "ins", text: `Q${"z".repeat(i + 1)}` });
    });
  }
}

export async function measureFreezes(page: Page, ws: Workspace): Promise<void> {
  for (const [i, [name, args]] of OPENED.entries()) {
    const tool = `large_${i}`;
    await page.goto(`/reviews?tool=${tool}`);
    await page.getByText("No call matches").waitFor();
    const opening = await longestTask(page, async () => {
      await ws.submit(args, { tool, tools: { [tool]: SCHEMA } });
      await button(page, "Edit").waitFor();
    });
    const scrolling = await longestTask(page, async () => {
      await page.getByRole("article").getByRole("heading", { name: tool }).hover();
      for (let turn = 0; turn < 10; turn++) await page.mouse.wheel(0, 3000);
    });
    const editing = await longestTask(page, async () => {
      await button(page, "Edit").click();
      await button(page, "JSON").click();
      await page.keyboard.type("   ", { delay: 200 });
    });
    report(`Longest task, ${name}`, Math.max(opening, scrolling, editing), "ms");
  }
}
