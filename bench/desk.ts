// How quick the review desk is in Chromium. With --embedded it runs on the embedded database.
import { cpus, loadavg } from "node:os";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { button, signIn } from "@/e2e/support/fixtures";
import { launchServer } from "@/e2e/support/server";
import { createWorkspace, type Workspace } from "@/e2e/support/workspace";
import { findChromium } from "@/scripts/programs.js";
import { startTestPostgres } from "@/test/postgres";
import { measureFreezes, measureTyping } from "./desk/large-calls";
import { fillQueue, measureArrivals, measureMoving } from "./desk/long-queue";

/** Every script that has been fetched by the time that a call can be approved. */
async function measureScripts(page: Page, ws: Workspace): Promise<void> {
  await ws.submit();
  await page.goto("/reviews");
  await button(page, "Approve").click({ trial: true });
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  let bytes = 0;
  for (const url of loaded.filter((url) => new URL(url).pathname.endsWith(".js"))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  console.log(`JavaScript before /reviews is usable: ${(bytes / 1000).toFixed(0)} kB gzipped`);
}

const postgres = process.argv.includes("--embedded") ? undefined : await startTestPostgres();
const server = await launchServer({ env: { DATABASE_URL: postgres?.url } });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH || findChromium() });

async function newDesk(): Promise<[Page, Workspace]> {
  const ws = await createWorkspace(server.url);
  const page = await browser.newPage({ baseURL: server.url, viewport: { width: 1440, height: 900 } });
  await page.goto("/reviews");
  await signIn(page, (await ws.addPerson("sam")).email);
  return [page, ws];
}

try {
  const database = postgres ? "a Postgres server" : "the embedded database";
  console.log(`Chromium ${browser.version()}, ${database}, ${cpus().length} × ${cpus()[0]?.model}`);
  for (const measure of [measureScripts, measureTyping, measureFreezes]) {
    const [page, ws] = await newDesk();
    await measure(page, ws);
    await page.close();
  }

  const [page, ws] = await newDesk();
  await page.goto("about:blank");
  await fillQueue(ws);
  console.log("With 50,000 pending:");
  await measureMoving(page);
  await measureArrivals(page, ws);
  console.log(`Load average over the last minute: ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await browser.close();
  await server.remove();
  await postgres?.stop();
}
