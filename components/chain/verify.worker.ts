import { fetchQuery } from "@/components/data/fetch-query";
import { type BrowserResult, checkInBrowser, type Remembered } from "@/lib/proof/browser-check";

export interface Job {
  workspace: string;
  remembered: Remembered | undefined;
  everything: boolean;
}

export type Report = { done: number; total: number } | BrowserResult | { error: string };

const report: (message: Report) => void = postMessage;

addEventListener("message", async ({ data: { workspace, remembered, everything } }: MessageEvent<Job>) => {
  const result = checkInBrowser({
    remembered,
    rereadUpTo: everything ? Number.POSITIVE_INFINITY : undefined,
    onProgress: report,
    server: {
      getSeal: () => fetchQuery(workspace, "seal"),
      getRange: (range) => fetchQuery(workspace, "range", range),
      getLeaves: (range) => fetchQuery(workspace, "leaves", range),
    },
  });
  report(await result.catch(({ message }: Error) => ({ error: message })));
});
