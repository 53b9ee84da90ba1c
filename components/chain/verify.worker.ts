import { fetchQuery } from "@/components/data/fetch-query";
import type { Entry } from "@/lib/chap/link";
import { type Verdict, verifyLinks } from "@/lib/proof/verify-links";

export type Report = { checked: number; total: number } | { verdict: Verdict } | { error: string };

const report: (message: Report) => void = postMessage;

async function* pagesOf(workspace: string, end: number): AsyncGenerator<Entry[]> {
  for (let from: number | undefined; ; ) {
    const page = await fetchQuery(workspace, "range", { from, to: end });
    const last = page.at(-1);
    if (!last) return;
    yield page;
    from = last.seq + 1;
    report({ checked: from, total: end });
  }
}

addEventListener("message", async ({ data: workspace }: MessageEvent<string>) => {
  try {
    const head = await fetchQuery(workspace, "head");
    report({ verdict: await verifyLinks(head, pagesOf(workspace, head.end)) });
  } catch (error) {
    report({ error: (error as Error).message });
  }
});
