import { expect, type Page } from "@playwright/test";
import { button } from "@/e2e/support/fixtures";
import type { Workspace } from "@/e2e/support/workspace";
import { sample, timeKey, watchFor } from "./stopwatch";

const PENDING = 50_000;
const PER_REQUEST = 1000;
const SAMPLES = 30;

const invoice = (n: number): string => `invoice-${n}.`;
const openCall = (n: number) => ({ selector: "article dl", text: invoice(n) });

export async function fillQueue(ws: Workspace): Promise<void> {
  for (let first = 0; first < PENDING; first += PER_REQUEST) {
    const approvals = Array.from({ length: PER_REQUEST }, (_, i) => ({
      tool_name: "transfer",
      tool_call_id: `c${i}`,
      args: { amount: 100 + (i % 50), to: `acct-${i % 20}`, memo: invoice(first + i) },
    }));
    await ws.agent.json("POST", "/requests", { approvals });
  }
}

export async function measureMoving(page: Page): Promise<void> {
  await page.goto("/reviews");
  const ready = (): Promise<void> => expect(button(page, "Approve")).toBeEnabled({ timeout: 30_000 });
  await ready();
  const byKey = await sample(SAMPLES, async (i) => {
    await page.waitForTimeout(250);
    return timeKey(page, "j", openCall(i + 1));
  });
  console.log(`Next call, by key: ${byKey}`);

  const byDecision = await sample(SAMPLES, async (i) => {
    await ready();
    return timeKey(page, "a", openCall(SAMPLES + i + 1));
  });
  console.log(`Next call, from the approving key, commit included: ${byDecision}`);
}

export async function measureArrivals(page: Page, ws: Workspace): Promise<void> {
  await page.goto("/reviews?order=newest");
  const times = await sample(SAMPLES, async (i) => {
    await page.waitForTimeout(400);
    const memo = invoice(PENDING + i);
    const { painted } = await watchFor(page, { selector: "[aria-label=Queue] li", text: memo });
    const sent = Date.now();
    await ws.submit({ memo });
    return (await painted()) - sent;
  });
  console.log(`New call, from the agent sending it to its row: ${times}`);
}
