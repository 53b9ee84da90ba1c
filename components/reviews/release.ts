import type { DecisionForm } from "@/app/reviews/actions";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { plural } from "@/lib/text/plural";
import type { Draft } from "./use-draft";

interface Release {
  label: string;
  possible: boolean;
  changes: number;
  form: Pick<DecisionForm, "decision" | "argsJson" | "resultJson">;
}

/** What the main button would send, given what has been typed. */
export function releaseOf({ wants, artefact }: ReviewDetail, { edit, check, answer }: Draft): Release {
  if (edit) {
    const changes = check?.changes ?? 0;
    const label = changes > 0 ? `Approve with ${plural(changes, "change")}` : "Approve";
    // Only text whose diff is on screen can be sent.
    const possible = check?.text === edit.text && check.sound;
    return { label, possible, changes, form: { decision: "edit", argsJson: edit.text } };
  }
  if (wants === "result" && (answer?.text || artefact.result === undefined)) {
    const resultJson = answer?.isJson ? answer.text : JSON.stringify(answer?.text ?? "");
    return {
      label: "Answer",
      possible: Boolean(answer?.text),
      changes: 0,
      form: { decision: "answer", resultJson },
    };
  }
  return { label: "Approve", possible: true, changes: 0, form: { decision: "approve" } };
}
