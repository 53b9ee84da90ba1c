import { expect, type Page } from "@playwright/test";
import { button } from "@/e2e/support/fixtures";
import type { Workspace } from "@/test/served-workspace";
import { reportSamples, timeKey, watchFor } from "./stopwatch";

type Agent = Workspace["agent"];

const invoice = (n: number): string => `invoice-${n}.`;
const openCall = (n: number) => ({ selector: "article dl", text: invoice(n) });

function submit(agent: Agent, numbers: number[]): Promise<unknown> {
  const approvals = numbers.map((n) => ({
    tool_name: "transfer",
    tool_call_id: `c${n}`,
    args: { amount: 100 + (n % 50), to: `acct-${n % 20}`, memo: invoice(n) },
  }));
  return agent.json("POST", "/requests", { approvals });
}

/** Through calls that it adds to the queue, so that it knows which comes next. */
export async function measureMoving(page: Page, agent: Agent, samples: number): Promise<void> {
  await submit(agent, [...Array(2 * samples + 1).keys()].reverse());
  await page.goto("/reviews?order=newest");
  const ready = (): Promise<void> => expect(button(page, "Approve")).toBeEnabled({ timeout: 30_000 });
  await ready();
  await reportSamples("Next call, by key", samples, async (i) => {
    await page.waitForTimeout(250);
    return timeKey(page, "j", openCall(i + 1));
  });
  await reportSamples("Next call, from the approving key, commit included", samples, async (i) => {
    await ready();
    return timeKey(page, "a", openCall(samples + i + 1));
  });
}

export async function measureArrivals(page: Page, agent: Agent, samples: number): Promise<void> {
  await page.goto("/reviews?order=newest");
  await reportSamples("New call, from the agent sending it to its row", samples, async (i) => {
    await page.waitForTimeout(400);
    const { painted } = await watchFor(page, { selector: "[aria-label=Queue] li", text: invoice(1000 + i) });
    const sent = Date.now();
    await submit(agent, [1000 + i]);
    return (await painted()) - sent;
  });
}
