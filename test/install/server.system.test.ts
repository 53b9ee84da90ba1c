// The server, installed outside the checkout from a tarball and from a git URL.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { type Browser, chromium, expect as expectOnPage } from "@playwright/test";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { runAgent } from "@/e2e/support/agent";
import { button, signIn } from "@/e2e/support/fixtures";
import { freePort } from "@/test/loopback";
import { startTestPostgres } from "@/test/postgres";
import { scratchFolders } from "@/test/scratch";
import { createWorkspace } from "@/test/served-workspace";
import { OPERATOR_KEY } from "@/test/server";
import { npmInstall, repositoryIn, run } from "./sources";

/** It installs every development package and builds again, which takes minutes. */
const FROM_GIT = Boolean(process.env.TEST_GIT_INSTALL);
const WAYS = FROM_GIT ? ["a tarball", "a git URL"] : ["a tarball"];
const PATIENCE = { timeout: 60_000 };
/** Has the server say, as it ends, which key Next was given. */
const TELL_KEY = `--import=data:text/javascript,process.on('exit',()=>console.log('key:'+process.env.NEXT_SERVER_ACTIONS_ENCRYPTION_KEY))`;

vi.setConfig({ testTimeout: 180_000 });
const newFolder = scratchFolders();
const projects: Record<string, string> = {};
let tarball: string;
let browser: Browser;

beforeAll(async () => {
  const [packed, cloned] = [newFolder(), newFolder()];
  Object.assign(projects, { "a tarball": packed, "a git URL": cloned });
  // The checkout is built already, and other tests are running that build.
  tarball = path.join(
    packed,
    await run(".", ["npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", packed]),
  );
  await npmInstall(packed, "--omit=optional", tarball);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH });
  if (!FROM_GIT) return;
  // Both need the same dependencies, and linking them is far quicker than unpacking them again.
  await run(packed, ["cp", "-al", "node_modules", cloned]);
  await run(cloned, [
    "rm",
    "-r",
    "node_modules/countersign",
    "node_modules/.bin/countersign",
    "node_modules/.package-lock.json",
  ]);
  await npmInstall(cloned, "--omit=optional", await repositoryIn(newFolder()));
}, 600_000);
afterAll(() => browser?.close());

async function serve(project: string, settings = {}) {
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    PORT: `${port}`,
    COUNTERSIGN_ADMIN_KEY: OPERATOR_KEY,
    NODE_OPTIONS: TELL_KEY,
    ...settings,
  };
  const child = spawn(path.join(project, "node_modules/.bin/countersign"), ["serve"], {
    cwd: newFolder(),
    env,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const closed = once(child, "close");
  const stop = async () => {
    child.kill();
    await closed;
    return output.match(/^key:(\S{43}=)$/m)?.[1];
  };
  onTestFinished(async () => void (await stop()));
  await vi.waitFor(() => expect(output).toContain("ready at"), PATIENCE);
  return { url: `http://127.0.0.1:${port}`, stop };
}

async function arrive(url: string) {
  const ws = await createWorkspace(url);
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(`${url}/reviews`);
  await signIn(page, (await ws.addPerson("sam")).email);
  return { ws, page };
}

const keys = new Set();

test.each(WAYS)("from %s it runs the main job, with a key for server actions of its own", async (way) => {
  const { url, stop } = await serve(projects[way]);
  const { ws, page } = await arrive(url);
  const [output] = await Promise.all([runAgent(url, ws.agent.key), button(page, "Approve").click(PATIENCE)]);
  expect(output).toContain("transfer ran: amount=100 to=acct-7");
  await page.goto(`${url}/chain`);
  await expectOnPage(page.getByRole("status", { name: "Verdict" })).toHaveAttribute(
    "data-tone",
    "good",
    PATIENCE,
  );

  const key = await stop();
  expect(key).toBeDefined();
  // A second install of the same package.
  keys.add(await (await serve(projects[way])).stop());
  expect(keys).not.toContain(key);
  keys.add(key);
});

test.skipIf(process.env.SKIP_POSTGRES || !FROM_GIT)(
  "replicas that were built apart serve each other's pages and actions",
  async () => {
    const postgres = await startTestPostgres();
    onTestFinished(() => postgres.stop());
    const shared = {
      DATABASE_URL: postgres.url,
      COUNTERSIGN_SECRET: "a secret that both replicas have been given",
    };
    const first = await serve(projects["a tarball"], shared);
    const second = await serve(projects["a git URL"], { ...shared, COUNTERSIGN_URL: first.url });
    const { ws, page } = await arrive(first.url);
    const review = await ws.submit();

    // As a load balancer might: the page comes from one, and its scripts and its action go to the other.
    const crossed = new Set();
    await page.route("**", async (route, request) => {
      if (request.method() !== "POST" && request.resourceType() !== "script") return route.continue();
      const headers = { ...(await request.allHeaders()), "x-forwarded-host": new URL(first.url).host };
      const response = await route.fetch({ url: request.url().replace(first.url, second.url), headers });
      crossed.add(`${request.method()} ${response.status()}`);
      await route.fulfill({ response });
    });
    await page.goto(review.url);
    await button(page, "Approve").click(PATIENCE);
    await page.getByText("You approved transfer.").waitFor(PATIENCE);
    await page.unrouteAll({ behavior: "ignoreErrors" });

    expect([...crossed].sort()).toEqual(["GET 200", "POST 200"]);
    expect(await ws.statusOf(review)).toBe("approved");
    expect(await first.stop()).toBe(await second.stop());
  },
);

test.each(WAYS)("from %s it holds no key, setting, cache or path of the machine that built it", (way) => {
  const root = path.join(projects[way], "node_modules/countersign");
  const files = readdirSync(root, { recursive: true }).filter((file) =>
    statSync(path.join(root, file)).isFile(),
  );
  const secret = /(encryptionKey|previewMode\w+)\\?": ?\\?"[\w+/=]{32}/;
  const revealing = files.filter((file) => {
    const text = readFileSync(path.join(root, file), "utf8");
    return secret.test(text) || text.includes(`"${process.cwd()}`) || text.includes("_cacache");
  });
  expect(files).toContain(".next/server/preview-props.json");
  expect(revealing).toEqual([]);
  expect(files.filter((file) => /(^|\/)(\.env|cache\/|node_modules\/)|\.map$/.test(file))).toEqual([]);
});

test("the tarball is under 4 MB", () => expect(statSync(tarball).size).toBeLessThan(4e6));
