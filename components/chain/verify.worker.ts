import { fetchQuery } from "@/components/data/fetch-query";
import { checkInBrowser } from "@/lib/proof/browser-check";
import type { Verdict } from "@/lib/proof/verdict";

export type Report = { done: number; total: number } | { verdict: Verdict } | { error: string };

const report: (message: Report) => void = postMessage;

addEventListener("message", async ({ data: workspace }: MessageEvent<string>) => {
  try {
    const { verdict } = await checkInBrowser({
      mode: "full",
      onProgress: report,
      server: {
        getSeal: () => fetchQuery(workspace, "seal"),
        getRange: (range) => fetchQuery(workspace, "range", range),
        getLeaves: (range) => fetchQuery(workspace, "leaves", range),
      },
    });
    report({ verdict });
  } catch (error) {
    report({ error: (error as Error).message });
  }
});
