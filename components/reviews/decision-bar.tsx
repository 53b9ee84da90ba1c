import type { UseMutationResult } from "@tanstack/react-query";
import dynamic from "next/dynamic";
import { type ReactNode, useRef, useState } from "react";
import type { DecisionForm } from "@/app/reviews/actions";
import { useData } from "@/components/data/queries";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/field";
import { plural } from "@/components/ui/plural";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Status } from "@/lib/chap/task";
import type { Problem } from "@/lib/problem";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { ANSWER_FIELD } from "./answer-field";
import { NoteFields, splitTags } from "./note-fields";
import { useArmed } from "./use-armed";
import type { Draft } from "./use-draft";

const PassDialog = dynamic(() => import("./pass-dialog"));

interface DecisionBarProps {
  review: ReviewDetail;
  draft: Draft;
  decision: UseMutationResult<Status, Problem, DecisionForm>;
  onPassed(message: string): void;
}

export function DecisionBar({ review, draft, decision, onPassed }: DecisionBarProps): ReactNode {
  const rationaleField = useRef<HTMLTextAreaElement>(null);
  const tagsField = useRef<HTMLInputElement>(null);
  /** What was tried without a rationale. Ctrl+Enter then finishes that, and nothing else. */
  const [awaitingRationale, setAwaitingRationale] = useState<"deny" | "edit">();
  const [passing, setPassing] = useState<"abstain" | "ask">();
  const stopped = Boolean(useData("status").data?.stop);
  const ready = useArmed(review.digest) && !decision.isPending && !decision.isSuccess;
  const release = releaseOf(review, draft);
  const canRelease = release.possible && !stopped;

  function send(
    form: Pick<DecisionForm, "decision" | "argsJson" | "resultJson">,
    needs?: "deny" | "edit",
  ): void {
    if (!ready) return;
    setAwaitingRationale(needs);
    if (needs && !draft.rationale.trim()) {
      rationaleField.current?.focus();
      return;
    }
    const { rationale, intentPreserved: intent_preserved } = draft;
    decision.mutate({
      ...form,
      id: review.id,
      digest: review.digest,
      rationale,
      tags: splitTags(draft.tags),
      intent_preserved,
    });
  }
  const deny = (): void => send({ decision: "deny" }, "deny");
  const approve = (): void =>
    void (canRelease && send(release.form, release.changes > 0 ? "edit" : undefined));

  useShortcuts({
    // A bare key approves only what the agent sent, never a draft that may be half done.
    a: release.form.decision === "approve" && approve,
    d: deny,
    e:
      review.wants === "result"
        ? () => document.getElementById(ANSWER_FIELD)?.focus()
        : review.editable && !draft.edit && draft.beginEdit,
    r: () => rationaleField.current?.focus(),
    t: () => tagsField.current?.focus(),
    i: draft.edit && (() => draft.set({ intentPreserved: !draft.intentPreserved })),
    s: () => setPassing("abstain"),
    c: () => setPassing("ask"),
    "Mod+Enter": awaitingRationale === "deny" ? deny : release.form.decision !== "approve" && approve,
    Escape: () => setAwaitingRationale(undefined),
  });

  const isDenying = awaitingRationale === "deny";
  const missing = awaitingRationale !== undefined && !draft.rationale.trim();
  return (
    <section aria-label="Decision" className="grid grid-cols-1 gap-2.5 border-t px-4 py-3 sm:px-5">
      <ErrorText>
        {missing ? `Say why you ${awaitingRationale} this call. The agent is told.` : decision.error?.message}
      </ErrorText>
      <NoteFields
        rationale={draft.rationale}
        tags={draft.tags}
        prompt={draft.edit && "Why this edit? The agent is told."}
        missing={missing}
        rationaleRef={rationaleField}
        tagsRef={tagsField}
        onChange={draft.set}
      />
      <div className="flex flex-wrap items-center gap-2">
        {draft.edit ? (
          <label
            className="flex min-h-8 items-center gap-2"
            title="Turn this off if your edit does something other than what the agent meant."
          >
            <input
              type="checkbox"
              role="switch"
              className="size-4"
              aria-checked={draft.intentPreserved}
              checked={draft.intentPreserved}
              onChange={({ target }) => draft.set({ intentPreserved: target.checked })}
            />
            Intent preserved
          </label>
        ) : (
          <div className="-ml-2.5 flex">
            <Button variant="quiet" onClick={() => setPassing("abstain")}>
              Abstain
            </Button>
            <Button variant="quiet" onClick={() => setPassing("ask")}>
              Ask a colleague
            </Button>
          </div>
        )}
        {/* Enter on a focused button repeats while it is held. */}
        <div
          className="ml-auto flex gap-2 max-sm:w-full max-sm:*:min-h-10 max-sm:*:grow"
          onKeyDownCapture={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
        >
          <Button
            variant={isDenying ? "alarm" : "danger"}
            shortcut={isDenying ? "Ctrl ↵" : "D"}
            aria-disabled={!ready}
            onClick={deny}
          >
            Deny
          </Button>
          {review.editable && (
            <Button
              shortcut={draft.edit ? undefined : "E"}
              onClick={draft.edit ? () => draft.set({ edit: undefined }) : draft.beginEdit}
            >
              {draft.edit ? "Discard" : "Edit"}
            </Button>
          )}
          <Button
            variant={isDenying ? "plain" : "primary"}
            shortcut={isDenying ? undefined : release.form.decision === "approve" ? "A" : "Ctrl ↵"}
            disabled={!canRelease}
            aria-disabled={!ready}
            aria-busy={decision.isPending}
            className="aria-busy:opacity-60"
            onClick={approve}
          >
            {release.label}
          </Button>
        </div>
      </div>
      {passing && (
        <PassDialog
          kind={passing}
          review={review}
          onClose={() => setPassing(undefined)}
          onPassed={onPassed}
        />
      )}
    </section>
  );
}

interface Release {
  label: string;
  possible: boolean;
  changes: number;
  form: Pick<DecisionForm, "decision" | "argsJson" | "resultJson">;
}

/** What the main button would send, given what has been typed. */
function releaseOf({ wants, artefact }: ReviewDetail, { edit, check, answer }: Draft): Release {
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
