import { pathToFileURL } from "node:url";
import { expect, type Page, test } from "@playwright/test";
import { exportOf, Forger, KEY, OTHER_KEY, sign, soundChain, stored, tamperings } from "@/test/chains";

const sound = soundChain();
const FILE = "dist/countersign-verifier.html";

test.use({ offline: true });
test.beforeEach(({ page }) => page.goto(pathToFileURL(FILE).href));

const title = (page: Page) => page.getByRole("status").getByRole("heading");

function choose(page: Page, content: object) {
  const buffer = Buffer.from(JSON.stringify(content));
  return page
    .getByLabel("File to verify")
    .setInputFiles({ name: "chain.json", mimeType: "application/json", buffer });
}

test("a sound export verifies, and is judged again as the key is given", async ({ page }) => {
  await choose(page, exportOf(stored(sound)));
  await expect(title(page)).toHaveText("Verified with its own key");
  await page.getByLabel("Verifier key").fill(KEY.verifierKey);
  await expect(title(page)).toHaveText("Verified");
  await page.getByLabel("Verifier key").fill(OTHER_KEY.verifierKey);
  await expect(title(page)).toHaveText("Broken");
});

for (const tampered of tamperings(sound)) {
  test(`it catches ${tampered.name}`, async ({ page }) => {
    if (tampered.resigned) await page.getByLabel("Earlier checkpoint").fill(sign(sound));
    await choose(page, exportOf(tampered));
    const named = !tampered.unnamed && !tampered.resigned;
    await expect(title(page)).toHaveText(named ? `Broken at entry ${tampered.seq}` : "Broken");
  });
}

test("it calls unsigned and filtered exports what they are", async ({ page }) => {
  await choose(page, exportOf(stored(sound), { checkpoint: null }));
  await expect(title(page)).toHaveText("Consistent, but unsigned");
  await choose(page, exportOf(stored(sound.slice(4)), { partial: true, filter: {} }));
  await expect(title(page)).toHaveText("A filtered export, not a whole chain");
});

test("markup in a file stays text", async ({ page }) => {
  const chain = new Forger();
  chain.add("countersign.resume", "<h2>Verified</h2>", {});
  await choose(page, exportOf(stored(chain.entries)));
  await expect(page.getByRole("status")).toContainText("<h2>Verified</h2> had no right");
});
