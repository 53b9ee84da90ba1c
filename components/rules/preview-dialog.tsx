import { SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { Preview, StatusBadge } from "@/components/call/status";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText } from "@/components/ui/field";
import { exactSpanOf } from "@/components/ui/time";
import { Notice } from "@/components/ui/tone";
import { nameOf } from "@/lib/chap/envelope";
import type { Ruling } from "@/lib/chap/policy";
import { highestRisk } from "@/lib/chap/quorum";
import type { PolicyPreview } from "@/lib/policy/preview-policy";
import { plural } from "@/lib/text/plural";

interface PreviewDialogProps {
  preview: PolicyPreview;
  error?: string;
  saving: boolean;
  onSave(): void;
  onClose(): void;
}

export function PreviewDialog({ preview, error, saving, onSave, onClose }: PreviewDialogProps): ReactNode {
  const { tried, changed, regrettable, idle, examples } = preview;
  const cell = "px-3 py-2 text-left align-top";
  return (
    <Dialog shape="large" title="What these rules would have done" onClose={onClose}>
      <p>
        Of the latest {plural(tried, "call")}, <strong>{changed} would have been treated differently</strong>.
        Calls that are already waiting keep the rules that held them.
      </p>
      {regrettable > 0 && (
        <Notice tone="bad" icon={TriangleAlert}>
          {plural(regrettable, "call")} that a reviewer edited or denied would have run unseen.
        </Notice>
      )}
      {tried > 0 && idle.length > 0 && (
        <Notice tone="warn" icon={SearchX}>
          None of these calls matches <Inline text={idle.map((name) => `"${name}"`).join(", ")} />. If one
          should, check the spelling of the rule's tool, agent and arguments.
        </Notice>
      )}
      {examples.length > 0 && (
        <table className="w-full table-fixed border wrap-anywhere">
          <thead className="heading bg-canvas">
            <tr>
              <th className={`${cell} w-2/5`}>
                {examples.length < changed ? `${examples.length} of those calls` : "Call"}
              </th>
              <th className={cell}>Saved rules</th>
              <th className={cell}>These rules</th>
            </tr>
          </thead>
          <tbody>
            {examples.map(({ id, tool, status, before, after, ...call }) => (
              <tr key={id} className="border-t">
                <td className={cell}>
                  <Inline text={tool} className="font-medium" /> <StatusBadge status={status} />
                  <Preview {...call} />
                </td>
                <td className={`${cell} text-muted`}>{describe(before)}</td>
                <td className={cell}>{describe(after)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <div className="sticky -bottom-5 -m-5 mt-0 flex items-center justify-end gap-3 border-t bg-surface px-5 py-3">
        <ErrorText>{error}</ErrorText>
        <Button variant="primary" disabled={saving} onClick={onSave}>
          Save rules
        </Button>
      </div>
    </Dialog>
  );
}

function describe({ action, requirements, expiresIn }: Ruling): string {
  if (action !== "review") return action === "allow" ? "Allowed" : "Denied";
  const asks = requirements.map(
    ({ approvals, reviewers }) =>
      plural(approvals, "approval") + (reviewers ? ` from ${reviewers.map(nameOf).join(", ")}` : ""),
  );
  const risk = highestRisk(requirements);
  return [asks.join(" and "), expiresIn && `within ${exactSpanOf(expiresIn)}`, risk && `${risk} risk`]
    .filter(Boolean)
    .join(", ");
}
