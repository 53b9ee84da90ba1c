import type { ReactNode } from "react";
import { passAction } from "@/app/reviews/actions";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText, Field, Select } from "@/components/ui/field";
import { submitting } from "@/components/ui/form";
import { nameOf } from "@/lib/chap/envelope";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { canVote } from "./can-vote";

interface PassDialogProps {
  kind: "abstain" | "ask";
  review: ReviewDetail;
  onClose(): void;
  onPassed(message: string): void;
}

export function PassDialog({ kind, review, onClose, onPassed }: PassDialogProps): ReactNode {
  const { participant } = useViewer();
  const people = useData("people", undefined, { enabled: kind === "ask" }).data;
  const colleagues = people?.filter(
    (person) => person.participant !== participant && canVote(review, person),
  );
  const pass = useAction(passAction, (_, { colleague }) => {
    onClose();
    onPassed(colleague ? `You asked ${nameOf(colleague)}.` : `You abstained from ${review.tool}.`);
  });

  return (
    <Dialog title={kind === "ask" ? "Ask a colleague" : "Abstain"} onClose={onClose}>
      <form
        className="grid gap-3"
        {...submitting(({ reason = "", colleague }) => pass.mutate({ id: review.id, reason, colleague }))}
      >
        <p className="text-muted">The call stays open, and your reason goes on the record.</p>
        <Field label="Reason">
          <input name="reason" required data-autofocus autoComplete="off" className="control" />
        </Field>
        {kind === "ask" && (
          <Field label="Colleague">
            <Select
              name="colleague"
              required
              options={
                colleagues?.map((each) => [each.participant, `${each.name} (${nameOf(each.participant)})`]) ??
                []
              }
            />
          </Field>
        )}
        <ErrorText>
          {kind === "ask" && colleagues?.length === 0
            ? "The rules allow nobody else to decide this call."
            : pass.error?.message}
        </ErrorText>
        <Button type="submit" variant="primary" disabled={pass.isPending}>
          {kind === "ask" ? "Ask" : "Abstain"}
        </Button>
      </form>
    </Dialog>
  );
}
