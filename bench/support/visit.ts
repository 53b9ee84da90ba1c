import { type Browser, chromium, type Page } from "@playwright/test";
import { signIn } from "@/e2e/support/fixtures";
import { findChromium } from "@/scripts/programs.js";

export async function withBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH || findChromium() });
  return work(browser).finally(() => browser.close());
}

/** Signs someone in, and leaves them at the desk of a workspace. */
export async function visit(
  browser: Browser,
  { url, workspace, person }: { url: string; workspace: string; person: { email: string; password: string } },
): Promise<Page> {
  const context = await browser.newContext({ baseURL: url, viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  await page.goto("/reviews");
  await signIn(page, person.email, person.password);
  await page.goto(`/workspaces/${workspace}?next=/reviews`);
  return page;
}
