import { setTimeout as sleep } from "node:timers/promises";
import type { RequestView } from "@/lib/reviews/views";
import { Caller, withCallers } from "./support/caller";
import { millisecondsOf, percentile, rateOf, report, reportP95 } from "./support/measure";
import type { Cast, Stage } from "./support/stage";

const CLIENTS = 32;
export const LARGE_NOTE = "Lorem ipsum dolor sit amet. ".repeat(18_000);

export function cyclesPerSecond(
  cast: Cast,
  seconds: number,
  cycle: (caller: Caller) => Promise<unknown> = (caller) => caller.cycle(),
): Promise<number> {
  return withCallers(cast, CLIENTS, (callers) =>
    rateOf(
      callers.map((caller) => () => cycle(caller)),
      seconds,
    ),
  );
}

export async function measureWriting(stage: Stage): Promise<void> {
  const [seconds, runs] = stage.quick ? [1, 5] : [8, 40];
  // To warm the server up.
  await cyclesPerSecond(stage, seconds);
  report(
    "Cycles with a claim and an outcome, 32 clients",
    await cyclesPerSecond(stage, seconds, (caller) => caller.cycleAndRun()),
    "/s",
  );
  report(
    "Cycles through /chap, 32 clients",
    await cyclesPerSecond(stage, seconds, (caller) => caller.cycleOverChap()),
    "/s",
  );
  await withCallers(stage, 1, async ([caller]) => {
    await reportP95("One cycle alone", 5 * runs, () => caller.cycle());
    await reportP95("One cycle alone, 500 kB of arguments", runs, () => caller.cycle(LARGE_NOTE));
    await reportP95("One cycle through /chap", 5 * runs, () => caller.cycleOverChap());
    await reportP95("One cycle through /chap, 500 kB of arguments", runs, () =>
      caller.cycleOverChap(LARGE_NOTE),
    );
  });
  for (const waiting of [1, stage.quick ? 500 : 5000]) await measureWaking(stage, waiting, 5 * runs);
}

/** From sending a decision to its agent having the results. Each agent that is answered asks again. */
async function measureWaking(stage: Stage, waiting: number, runs: number): Promise<void> {
  const agents: { caller: Caller; request: RequestView; answered: Promise<unknown> }[] = [];
  const ask = async (caller: Caller): Promise<void> => {
    const request = await caller.submit();
    const answered = caller.collect(request);
    // Those still waiting at the end are cut off.
    answered.catch(() => {});
    agents.push({ caller, request, answered });
  };
  while (agents.length < waiting) {
    await Promise.all(
      Array.from({ length: Math.min(100, waiting - agents.length) }, () => ask(new Caller(stage))),
    );
  }

  const samples: number[] = [];
  await withCallers(stage, 1, async ([reviewer]) => {
    while (samples.length < runs) {
      await sleep(10);
      const { caller, request, answered } = agents.shift() as (typeof agents)[number];
      samples.push(await millisecondsOf(() => Promise.all([reviewer.edit(request), answered])));
      await ask(caller);
    }
  });
  for (const { caller } of agents) caller.close();
  report(
    `From a decision to the agent's answer, ${waiting.toLocaleString("en")} waiting, p95`,
    percentile(samples, 0.95),
    "ms",
  );
}
