import type { UseMutationResult } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import type { DecisionForm } from "@/app/reviews/actions";
import { useData } from "@/components/data/queries";
import { Button } from "@/components/ui/button";
import { ErrorText } from "@/components/ui/field";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Status } from "@/lib/chap/task";
import type { Problem } from "@/lib/problem";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { ANSWER_FIELD } from "./answer-field";
import { NoteFields, splitTags } from "./note-fields";
import { PassDialog } from "./pass-dialog";
import { releaseOf } from "./release";
import { useArmed } from "./use-armed";
import type { Draft } from "./use-draft";

export type Decision = UseMutationResult<Status, Problem, DecisionForm>;

interface DecisionBarProps {
  review: ReviewDetail;
  draft: Draft;
  decision: Decision;
  onPassed(message: string): void;
}

export function DecisionBar({ review, draft, decision, onPassed }: DecisionBarProps): ReactNode {
  const rationaleField = useRef<HTMLTextAreaElement>(null);
  const tagsField = useRef<HTMLInputElement>(null);
  /** What was tried without a rationale. Ctrl+Enter then finishes that, and nothing else. */
  const [awaitingRationale, setAwaitingRationale] = useState<"deny" | "edit">();
  const [passing, setPassing] = useState<"abstain" | "ask">();
  /** `decision.isPending` turns true only with the next render, which a second press can beat. */
  const sending = useRef(false);
  const stopped = Boolean(useData("status").data?.stop);
  const ready =
    useArmed(review.digest) && draft.overtaken === undefined && !decision.isPending && !decision.isSuccess;
  const release = releaseOf(review, draft);
  const canRelease = release.possible && !stopped;

  function send(
    form: Pick<DecisionForm, "decision" | "argsJson" | "resultJson">,
    needs?: "deny" | "edit",
  ): void {
    // Even before the bar is armed, or the rationale that is typed next would be read as shortcuts.
    if (needs && !draft.rationale.trim()) {
      setAwaitingRationale(needs);
      rationaleField.current?.focus();
      return;
    }
    if (!ready || sending.current) return;
    sending.current = true;
    const { rationale, intentPreserved: intent_preserved } = draft;
    const note = { rationale, tags: splitTags(draft.tags), intent_preserved };
    decision.mutate(
      { ...form, ...note, id: review.id, digest: review.digest },
      { onError: () => (sending.current = false) },
    );
  }
  const deny = (): void => send({ decision: "deny" }, "deny");
  // Any rationale so far was written for the edit, so one key is not enough to send it as a denial's.
  const denyAfterAsking = (): void => {
    setAwaitingRationale("deny");
    rationaleField.current?.focus();
  };
  const approve = (): void =>
    void (canRelease && send(release.form, release.changes > 0 ? "edit" : undefined));
  const beginEdit = (): void => {
    setAwaitingRationale(undefined);
    draft.beginEdit();
  };

  // Whoever was typing in the editor when it was taken away may type on, so no letter is a shortcut then.
  useShortcuts(
    draft.overtaken !== undefined
      ? {}
      : {
          // A bare key approves only what the agent sent, never a draft that may be half done.
          a: release.form.decision === "approve" && approve,
          d: draft.edit ? denyAfterAsking : deny,
          e:
            review.wants === "result"
              ? () => document.getElementById(ANSWER_FIELD)?.focus()
              : review.editable && !draft.edit && beginEdit,
          r: () => rationaleField.current?.focus(),
          t: () => tagsField.current?.focus(),
          i: draft.edit && (() => draft.set({ intentPreserved: !draft.intentPreserved })),
          s: () => setPassing("abstain"),
          c: () => setPassing("ask"),
          "Mod+Enter": awaitingRationale === "deny" ? deny : release.form.decision !== "approve" && approve,
          Escape: () => setAwaitingRationale(undefined),
        },
  );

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
              onClick={draft.edit ? () => draft.set({ edit: undefined }) : beginEdit}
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
