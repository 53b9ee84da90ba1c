import { type Browser, test as base, expect, type Page } from "@playwright/test";
import { createWorkspace, PASSWORD, type Workspace } from "@/test/served-workspace";
import { launchServer, type Server } from "@/test/server";

export { expect };

export async function signIn(page: Page, email: string, password = PASSWORD): Promise<void> {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

/** The call that is open. */
export function card(page: Page) {
  return page.getByRole("article", { name: "Call" });
}

export function queueRows(page: Page) {
  return page.getByRole("region", { name: "Queue" }).getByRole("listitem");
}

/** Waits out the moment in which a call that has just come on screen takes no decision. */
export function armed(page: Page): Promise<void> {
  return expect(button(page, "Deny")).toBeEnabled();
}

/** Replaces the edit's whole text, in the JSON editor. */
export async function typeJson(page: Page, text: string): Promise<void> {
  await button(page, "JSON").click();
  await page.getByLabel("Arguments as JSON").fill(text);
}

/** Collects what the content security policy blocks, in every context that the browser opens from now on. */
function watchPolicy(browser: Browser): string[] {
  const violations: string[] = [];
  const newContext = browser.newContext.bind(browser);
  browser.newContext = async (options) => {
    const context = await newContext(options);
    await context.exposeFunction("reportViolation", (text: string) => violations.push(text));
    await context.addInitScript(`addEventListener("securitypolicyviolation", (event) =>
      reportViolation([event.effectiveDirective, event.blockedURI, event.sourceFile].join(" ")))`);
    return context;
  };
  return violations;
}

type Person = Awaited<ReturnType<Workspace["addPerson"]>> & { page: Page };

interface Fixtures {
  ws: Workspace;
  /** A test fails if any is left here at its end. */
  violations: string[];
  /** Adds someone to the workspace, and signs them in with a browser of their own. */
  arrive(name: string, role?: string): Promise<Person>;
}

export const test = base.extend<Fixtures, { server: Server; allViolations: string[] }>({
  allViolations: [({ browser }, provide) => provide(watchPolicy(browser)), { scope: "worker" }],
  violations: [
    async ({ allViolations }, provide) => {
      await provide(allViolations);
      expect(allViolations.splice(0), "content security policy violations").toEqual([]);
    },
    { auto: true },
  ],
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const server = await launchServer();
      await provide(server);
      await server.remove();
    },
    { scope: "worker", timeout: 90_000 },
  ],
  baseURL: ({ server }, provide) => provide(server.url),
  ws: async ({ server }, provide) => provide(await createWorkspace(server.url)),

  async arrive({ browser, ws }, provide) {
    const pages: Page[] = [];
    const errors: Error[] = [];
    await provide(async (name, role) => {
      const person = await ws.addPerson(name, role);
      const page = await (await browser.newContext()).newPage();
      pages.push(page);
      page.on("pageerror", (error) => errors.push(error));
      await page.goto("/reviews");
      await signIn(page, person.email);
      return { ...person, page };
    });
    for (const page of pages) await page.context().close();
    expect(errors).toEqual([]);
  },
});
