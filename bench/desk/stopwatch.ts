import type { Page } from "@playwright/test";
import { percentile, report } from "../support/measure";

// Times are taken inside the page, so that the driver's own round trips are no part of them.

/** An element whose text holds `text`. */
export interface Sight {
  selector: string;
  text: string;
}

/** Starts watching. `painted` gives the wall-clock time at the end of the first frame that shows `sight`. */
export async function watchFor(page: Page, sight: Sight): Promise<{ painted(): Promise<number> }> {
  const watch = await page.evaluateHandle(
    ({ selector, text }) => ({
      time: new Promise<number>((resolve, reject) => {
        setTimeout(() => reject(new Error(`${selector} never showed ${text}`)), 20_000);
        const observer = new MutationObserver(() => {
          if (!document.querySelector(selector)?.textContent.includes(text)) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      }),
    }),
    sight,
  );
  return { painted: () => watch.evaluate(({ time }) => time) };
}

/** From the key going down to the frame that shows `sight`. */
export async function timeKey(page: Page, key: string, sight: Sight): Promise<number> {
  const press = await page.evaluateHandle(() => ({
    time: new Promise<number>((resolve) => {
      const options = { once: true, capture: true };
      addEventListener("keydown", (event) => resolve(performance.timeOrigin + event.timeStamp), options);
    }),
  }));
  const { painted } = await watchFor(page, sight);
  await page.keyboard.press(key);
  return (await painted()) - (await press.evaluate(({ time }) => time));
}

/** The longest that the page was busy during `work`. Chromium reports no task under 50 ms, so those give 0. */
export async function longestTask(page: Page, work: () => Promise<void>): Promise<number> {
  const durations = await page.evaluateHandle(() => {
    const seen: number[] = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
    return seen;
  });
  await work();
  await page.waitForTimeout(500);
  return durations.evaluate((seen) => Math.max(0, ...seen));
}

/** Reports the 95th percentile of times that `measure` takes itself. */
export async function reportSamples(
  what: string,
  count: number,
  measure: (i: number) => Promise<number>,
): Promise<void> {
  const times: number[] = [];
  for (let i = 0; i < count; i++) times.push(await measure(i));
  report(`${what}, p95`, percentile(times, 0.95), "ms");
}
