import { useEffect, useState } from "react";
import { useViewer } from "@/components/data/viewer";
import type { Job, Report } from "./verify.worker";

export interface Verification {
  report: Report;
  checkEverything(): void;
  /** Takes the chain as it now stands for the start of its history. */
  forget(): void;
}

const STARTING: Report = { done: 0, total: 0 };

/** Checks the chain in a worker, against the last checkpoint that this browser saw. */
export function useVerification(): Verification {
  const { workspace } = useViewer();
  const key = `countersign.checkpoint.${workspace}`;
  const [round, setRound] = useState({ everything: false });
  const [report, setReport] = useState(STARTING);

  useEffect(() => {
    const worker = new Worker(new URL("./verify.worker.ts", import.meta.url));
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if ("verdict" in data && data.verdict.ok) localStorage.setItem(key, JSON.stringify(data.remember));
      setReport(data);
    };
    worker.onerror = () => setReport({ error: "The verifier did not load." });
    const remembered = JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
    worker.postMessage({ workspace, remembered, ...round } satisfies Job);
    return () => worker.terminate();
  }, [workspace, key, round]);

  function checkEverything(): void {
    setReport(STARTING);
    setRound({ everything: true });
  }
  return {
    report,
    checkEverything,
    forget() {
      localStorage.removeItem(key);
      checkEverything();
    },
  };
}
