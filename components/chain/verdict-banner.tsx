import { Shield, ShieldAlert, ShieldCheck } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useViewer } from "@/components/data/viewer";
import { followInPlace } from "@/components/ui/address";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/plural";
import { Notice } from "@/components/ui/tone";
import type { Report } from "./verify.worker";

export function VerdictBanner(): ReactNode {
  const [round, setRound] = useState(0);
  return <Check key={round} onAgain={() => setRound(round + 1)} />;
}

/** Grey until this browser has done the sums itself. */
function Check({ onAgain }: { onAgain(): void }): ReactNode {
  const { workspace } = useViewer();
  const [report, setReport] = useState<Report>({ done: 0, total: 0 });

  useEffect(() => {
    const worker = new Worker(new URL("./verify.worker.ts", import.meta.url));
    worker.onmessage = ({ data }) => setReport(data);
    worker.onerror = () => setReport({ error: "The verifier did not load." });
    worker.postMessage(workspace);
    return () => worker.terminate();
  }, [workspace]);

  const verdict = "verdict" in report ? report.verdict : undefined;
  const look = !verdict
    ? ({ tone: "neutral", icon: Shield } as const)
    : verdict.ok
      ? ({ tone: "good", icon: ShieldCheck } as const)
      : ({ tone: "bad", icon: ShieldAlert } as const);
  return (
    <Notice role="status" aria-label="Verdict" data-tone={look.tone} className="py-3" {...look}>
      <div className="flex items-start justify-between gap-3">
        <div>
          <Finding report={report} />
        </div>
        {!("done" in report) && (
          <Button className="text-ink" onClick={onAgain}>
            Check again
          </Button>
        )}
      </div>
    </Notice>
  );
}

function Finding({ report }: { report: Report }): ReactNode {
  if ("error" in report) return <p>Not verified. {report.error}</p>;
  if ("done" in report) {
    return (
      <p>
        Verifying in this browser… {report.total > 0 && `${Math.floor((100 * report.done) / report.total)}%`}
      </p>
    );
  }
  const { verdict } = report;
  return verdict.ok ? (
    <>
      <p className="font-semibold">Verified: {plural(verdict.entries, "entry", "entries")}</p>
      <p>
        This browser recomputed every link, up to the head{" "}
        <span className="verbatim">{verdict.head.slice(0, 23)}…</span>
      </p>
    </>
  ) : (
    <>
      <p className="font-semibold">
        Broken at{" "}
        <a href={`/chain?entry=${verdict.first_bad_seq}`} onClick={followInPlace} className="underline">
          entry {verdict.first_bad_seq}
        </a>
      </p>
      <p>{verdict.reason} This browser found that; nothing from there on can be trusted.</p>
    </>
  );
}
