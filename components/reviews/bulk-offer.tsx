import { Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { decideInBulkAction } from "@/app/reviews/actions";
import { Preview } from "@/components/call/status";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/field";
import { Empty } from "@/components/ui/states";
import type { BulkOffer } from "@/lib/reviews/bulk";
import { plural } from "@/lib/text/plural";
import { BulkTable } from "./bulk-table";
import { NoteFields, splitTags } from "./note-fields";
import { ReviewLink } from "./review-link";
import { useArmed } from "./use-armed";

export interface BulkHandlers {
  onClose(): void;
  onDone(decided: string[], message: string): void;
}

export default function Offer({ calls, leftOut, onClose, onDone }: BulkOffer & BulkHandlers): ReactNode {
  const [skipped, setSkipped] = useState<ReadonlySet<string>>(new Set());
  const [note, setNote] = useState({ rationale: "", tags: "" });
  const chosen = calls.filter(({ id }) => !skipped.has(id)).map(({ id, digest }) => ({ id, digest }));
  const bulk = useAction(decideInBulkAction, (refused, { calls: sent, decision }) => {
    const decided = sent.map(({ id }) => id).filter((id) => !refused.some((refusal) => refusal.id === id));
    const verb = decision === "deny" ? "denied" : "approved";
    if (decided.length > 0) onDone(decided, `You ${verb} ${plural(decided.length, "call")}.`);
    if (refused.length === 0) onClose();
  });
  const ready = useArmed(calls) && chosen.length > 0 && !bulk.isPending;
  const decide = (decision: "approve" | "deny"): void =>
    bulk.mutate({ decision, calls: chosen, rationale: note.rationale, tags: splitTags(note.tags) });

  if (bulk.data?.length) {
    return (
      <>
        <ErrorText>
          {plural(bulk.data.length, "call")} of {chosen.length} could not be decided.
          {bulk.data.length < chosen.length && " The rest were."}
        </ErrorText>
        {[...new Set(bulk.data.map(({ reason }) => reason))].map((reason) => (
          <p key={reason}>{reason}</p>
        ))}
      </>
    );
  }

  return (
    <>
      {calls.length === 0 ? (
        <Empty icon={Inbox} title="None of these calls can be decided in bulk" />
      ) : (
        <BulkTable calls={calls} skipped={skipped} onSkip={setSkipped} />
      )}
      {leftOut.length > 0 && (
        <section className="grid grid-cols-1 gap-1.5">
          <h3 className="heading">Left out, to be looked at one by one</h3>
          {leftOut.map(({ id, preview, reason }) => (
            <ReviewLink
              key={id}
              to={id}
              onClickCapture={onClose}
              className="flex min-h-6 items-center justify-between gap-3 rounded hover:bg-sunken"
            >
              <Preview preview={preview} />
              <span className="shrink-0 text-warn text-xs">{reason}</span>
            </ReviewLink>
          ))}
        </section>
      )}
      {calls.length > 0 && (
        <div className="grid grid-cols-1 gap-2.5 border-t pt-4">
          <ErrorText>{bulk.error?.message}</ErrorText>
          <NoteFields
            {...note}
            prompt="Rationale, for each call. Needed to deny."
            onChange={(changes) => setNote({ ...note, ...changes })}
          />
          <div className="flex justify-end gap-2">
            <Button
              variant="danger"
              disabled={!ready || !note.rationale.trim()}
              onClick={() => decide("deny")}
            >
              Deny {plural(chosen.length, "call")}
            </Button>
            <Button variant="primary" disabled={!ready} onClick={() => decide("approve")}>
              Approve {plural(chosen.length, "call")}
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
