// How quick the dashboard is in Chromium.
import { gzipSync } from "node:zlib";
import { type Browser, expect, type Page } from "@playwright/test";
import { button } from "@/e2e/support/fixtures";
import { client, createWorkspace, PASSWORD } from "@/test/served-workspace";
import { measureFreezes, measureTyping } from "./desk/large-calls";
import { measureArrivals, measureMoving } from "./desk/long-queue";
import { longestTask } from "./desk/stopwatch";
import { millisecondsOf, percentile, report } from "./support/measure";
import type { Stage } from "./support/stage";
import { visit, withBrowser } from "./support/visit";

const PAGES = ["/reviews", "/chain", "/insights", "/memory", "/settings"];

export function measureBrowser(stage: Stage): Promise<void> {
  return withBrowser(async (browser) => {
    const page = await visit(browser, stage);
    await measureScripts(page);
    await measureVerification(page, stage);
    await measurePaints(page, stage.quick ? 1 : 5);

    const [agent, samples] = [client(stage.url, stage.agent.key), stage.quick ? 3 : 30];
    await measureMoving(page, agent, samples);
    await measureArrivals(page, agent, samples);
    await page.close();
    if (!stage.quick) await measureLargeCalls(browser, stage);
  });
}

/** Every script that has been fetched by the time that a call can be approved. */
async function measureScripts(page: Page): Promise<void> {
  await page.goto("/reviews");
  await button(page, "Approve").click({ trial: true });
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  let bytes = 0;
  for (const url of loaded.filter((url) => new URL(url).pathname.endsWith(".js"))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  report("JavaScript that /reviews loads before it is usable, gzipped", bytes / 1000, "kB");
}

/** From asking for the page to its verdict. */
async function measureVerification(page: Page, { url, person }: Stage): Promise<void> {
  const { before: entries } = await client(url, person.key).json("GET", "/insights");
  const verdict = page.getByRole("status", { name: "Verdict", exact: true });
  const concluded = async (): Promise<void> => {
    await verdict.getByText("did the checking").waitFor({ timeout: 600_000 });
    await expect(verdict).not.toHaveAttribute("data-tone", "bad");
  };

  let elapsed = await millisecondsOf(() => page.goto("/chain"));
  const blocked = await longestTask(page, async () => {
    elapsed += await millisecondsOf(concluded);
  });
  report(
    "Verify in the browser, with replay: a first visit, for each 100,000 entries",
    (100 * elapsed) / entries,
    "s",
  );
  report("Longest task on the page meanwhile (0 if under 50 ms)", blocked, "ms");
  report(
    "Verify in the browser: a return visit",
    await millisecondsOf(() => page.reload().then(concluded)),
    "ms",
  );
  await expect(verdict).toContainText("Checked only what is new");
}

/** With an empty cache each time. */
async function measurePaints(page: Page, runs: number): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  for (const path of PAGES) {
    const times: number[] = [];
    while (times.length < runs) {
      await page.goto("about:blank");
      await devtools.send("Network.clearBrowserCache");
      await page.goto(path);
      await page.waitForTimeout(runs > 1 ? 1000 : 200);
      times.push(await page.evaluate(largestPaint));
    }
    report(`Largest paint of ${path}, median`, percentile(times, 0.5), "ms");
  }
}

function largestPaint(): Promise<number> {
  return new Promise((resolve) =>
    new PerformanceObserver((list) => resolve(list.getEntries().at(-1)?.startTime ?? Number.NaN)).observe({
      type: "largest-contentful-paint",
      buffered: true,
    }),
  );
}

/** In a workspace of their own, so that the seeded one stays as it is. */
async function measureLargeCalls(browser: Browser, { url }: Stage): Promise<void> {
  const ws = await createWorkspace(url);
  const { email } = await ws.addPerson("sam");
  const page = await visit(browser, { url, workspace: ws.id, person: { email, password: PASSWORD } });
  await measureTyping(page, ws);
  await measureFreezes(page, ws);
}
