import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/data/download-link";
import { fetchQuery } from "@/components/data/fetch-query";
import { useData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { Button, buttonClass } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { useVerification } from "./use-verification";
import { VerdictNotice } from "./verdict";
import type { Report } from "./verify.worker";

const FORGETTING =
  "This browser holds a checkpoint that the chain does not continue, which is evidence that history was changed. Forget it only if the operator has explained why, such as a restore from a backup.";

/** This browser's verdict and, on request, the server's, which also covers its other tables. */
export function VerdictBanner(): ReactNode {
  const { workspace } = useViewer();
  const { report, checkEverything, forget } = useVerification();
  const server = useMutation({ mutationFn: () => fetchQuery(workspace, "verdict", { full: true }) });
  const { verdict, remember } = "verdict" in report ? report : {};
  const contradicted = verdict?.checks.some(
    (check) => check.status === "failed" && (check.name === "history" || check.code === "key_changed"),
  );

  return (
    <>
      <VerdictNotice
        label="Verdict"
        checker="This browser"
        verdict={verdict}
        meanwhile={<Progress report={report} />}
        actions={
          !("done" in report) && (
            <>
              <Button onClick={checkEverything}>
                {verdict?.subject === "new_entries" ? "Check every entry" : "Check again"}
              </Button>
              <Button disabled={server.isPending} onClick={() => server.mutate()}>
                Check the server's tables
              </Button>
            </>
          )
        }
      >
        <div className="flex flex-wrap gap-2">
          <Keepsakes />
          {remember && contradicted && (
            <>
              <a
                download={`${workspace}-remembered-checkpoint.txt`}
                href={`data:text/plain;charset=utf-8,${encodeURIComponent(remember.checkpoint)}`}
                className={buttonClass()}
              >
                <Download /> Remembered checkpoint
              </a>
              <Confirm
                verb="Forget"
                subject="the remembered checkpoint"
                consequence={FORGETTING}
                onConfirm={forget}
              />
            </>
          )}
        </div>
      </VerdictNotice>
      {!server.isIdle && (
        <VerdictNotice
          label="The server's verdict"
          checker="The server"
          verdict={server.data}
          meanwhile={
            server.error ? `Not verified. ${server.error.message}` : "The server is replaying the chain…"
          }
        />
      )}
    </>
  );
}

function Progress({ report }: { report: Report }): ReactNode {
  if ("error" in report) return `Not verified. ${report.error}`;
  const { done = 0, total = 0 } = "done" in report ? report : {};
  return (
    <label className="grid gap-1.5">
      Verifying in this browser…
      <progress className="h-2 w-full max-w-sm" max={total || undefined} value={total ? done : undefined} />
    </label>
  );
}

/** What an auditor needs to keep, to check an export later without this server. */
function Keepsakes(): ReactNode {
  const { workspace } = useViewer();
  const signing = !useData("status").data?.alarm;
  return (
    <>
      {signing && (
        <DownloadLink path="chain/checkpoint" download={`${workspace}-checkpoint.txt`}>
          Checkpoint
        </DownloadLink>
      )}
      <DownloadLink path="chain/key" download={`${workspace}-key.txt`}>
        Verifier key
      </DownloadLink>
      <a download href="/api/verifier" className={buttonClass()}>
        <Download /> Offline verifier
      </a>
    </>
  );
}
