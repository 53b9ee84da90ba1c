import { rm } from "node:fs/promises";
import path from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { checkpointKey } from "@/lib/audit/signer";
import { readEntries } from "@/lib/ledger/read";
import { soundChain, tamperings } from "@/test/chains";
import { overwriteChain } from "@/test/overwrite";
import { createWorkspace } from "@/test/served-workspace";
import { launchServer, type Server } from "@/test/server";
import { button, signIn } from "./support/fixtures";

const SECRET = "a-root-secret-that-the-forger-has-stolen";
const NAMES = tamperings(soundChain()).map(({ name }) => name);

const verdict = (page: Page) => page.getByRole("status", { name: "Verdict", exact: true });

let server: Server;
const victims = [];

// One workspace for each tampering, each seen sound by a browser of its own, so that one restart serves all.
test.beforeAll(async ({ browser }) => {
  test.setTimeout(180_000);
  server = await launchServer({ env: { COUNTERSIGN_SECRET: SECRET } });
  for (const _ of NAMES) {
    const ws = await createWorkspace(server.url);
    const [sam, kim] = [await ws.addPerson("sam"), await ws.addPerson("kim")];
    for (const person of [sam, kim]) await person.decide(await ws.submit());
    await ws.submit();
    const page = await browser.newPage({ baseURL: server.url });
    await page.goto("/chain");
    await signIn(page, sam.email);
    await expect(verdict(page)).toHaveAttribute("data-tone", "good");
    await page.goto("about:blank");
    victims.push({ ws, page });
  }
  await server.tamper(async (db) => {
    for (const [i, victim] of victims.entries()) {
      const { id } = victim.ws;
      victim.tampered = tamperings(await readEntries(db, id, {}), checkpointKey(SECRET, id))[i];
      await overwriteChain(db, id, victim.tampered);
    }
    // With the server's own copies gone, the last tampering fools it completely.
    await rm(path.join(server.dataDir, "checkpoints"), { recursive: true });
  });
});

test.afterAll(async () => {
  for (const { page } of victims) await page.close();
  await server.remove();
});

NAMES.forEach((name, i) => {
  test(`/chain catches ${name}`, async () => {
    const { page, tampered } = victims[i];
    await page.goto("/chain");
    await expect(verdict(page)).toHaveAttribute("data-tone", "bad");
    const title = tampered.seq === null ? "Broken" : `Broken at entry ${tampered.seq}`;
    await expect(verdict(page).getByText(title, { exact: true })).toBeVisible();
    const isStored = tampered.entries.some(({ seq }) => seq === tampered.seq);
    await expect(verdict(page).getByRole("link", { name: title })).toHaveCount(isStored ? 1 : 0);
  });
});

test("a rolled-back chain raises an alarm on every page", async () => {
  const { page } = victims.find(({ tampered }) => tampered.name.includes("tail cut"));
  for (const address of ["/chain", "/reviews", "/insights", "/settings"]) {
    await page.goto(address);
    await expect(page.getByRole("banner")).toContainText("The chain's alarm is raised");
  }
});

test("a new history stays red, though the server believes it, until the person forgets the old", async () => {
  const { page } = victims.at(-1);
  await page.goto("/chain");
  await expect(verdict(page)).toHaveAttribute("data-tone", "bad");
  await expect(page.getByRole("banner")).not.toContainText("alarm");
  await page.reload();
  await expect(verdict(page)).toContainText("not the ones that were signed in an earlier checkpoint");

  await page.getByText("What was checked").click();
  await button(page, "Forget the remembered checkpoint").click();
  await button(page, "Forget").click();
  await expect(verdict(page)).toHaveAttribute("data-tone", "good");
});

test("the server's check finds what the chain alone cannot: tables that disagree with it", async () => {
  const { page } = victims.at(-1);
  await page.goto("/chain");
  await button(page, "Check the server's tables").click();
  await expect(page.getByRole("status", { name: "The server's verdict" })).toHaveAttribute(
    "data-tone",
    "bad",
  );
});
