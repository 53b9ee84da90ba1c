/** Prints a figure as a row of a Markdown table. */
export function report(what: string, figure: number, unit: string): void {
  const digits = figure.toLocaleString("en", { maximumSignificantDigits: 3 });
  console.log(`| ${what.padEnd(76)} | ${`${digits} ${unit}`.padStart(20)} |`);
}

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? Number.NaN;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Times `work` again and again, after one run to warm up, and reports the 95th percentile. */
export async function reportP95(
  what: string,
  runs: number,
  work: (run: number) => Promise<unknown>,
): Promise<void> {
  const samples: number[] = [];
  for (let run = 0; run <= runs; run++) samples.push(await millisecondsOf(() => work(run)));
  report(`${what}, p95`, percentile(samples.slice(1), 0.95), "ms");
}

/** How many times a second the workers, all at once, get through their work. */
export async function rateOf(workers: (() => Promise<unknown>)[], seconds: number): Promise<number> {
  const start = performance.now();
  let done = 0;
  const keepAt = async (work: () => Promise<unknown>): Promise<void> => {
    for (; performance.now() - start < seconds * 1000; done++) await work();
  };
  await Promise.all(workers.map(keepAt));
  return done / ((performance.now() - start) / 1000);
}
