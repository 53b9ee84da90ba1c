import { useQueryClient } from "@tanstack/react-query";
import { ArrowLeft, Eye } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useEffect, useMemo } from "react";
import { decideAction } from "@/app/reviews/actions";
import { Arguments } from "@/components/call/arguments";
import { Revealed } from "@/components/call/revealed";
import { RiskBadge, RunBadge, StatusBadge } from "@/components/call/status";
import { useData } from "@/components/data/queries";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer";
import { buttonClass } from "@/components/ui/button";
import { Scroller } from "@/components/ui/scroller";
import { Awaiting } from "@/components/ui/states";
import { Ago, Countdown } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { nameOf } from "@/lib/chap/envelope";
import { callOf } from "@/lib/chap/task";
import type { ReviewDetail } from "@/lib/reviews/get-review-detail";
import { AnswerField } from "./answer-field";
import { canVote } from "./can-vote";
import { Context } from "./context";
import { DecisionBar } from "./decision-bar";
import { Outcome } from "./outcome";
import { OvertakenEdit } from "./overtaken-edit";
import { ReviewLink } from "./review-link";
import { useDraft } from "./use-draft";
import { Warnings } from "./warnings";

const Editor = dynamic(() => import("@/components/editor/editor"), { ssr: false });
const Edits = dynamic(() => import("./edits"));

type OnDone = (ids: string[], message: string) => void;

export function ReviewPane({ id, onDone }: { id: string; onDone: OnDone }): ReactNode {
  const query = useData("review", { id }, { staleTime: 0, refetchOnWindowFocus: false });
  const { data: review, refetch } = query;

  // The whole review is read again only when this small query says that it has moved on.
  const watch = useData(
    "watch",
    { id },
    { enabled: review?.status === "pending", staleTime: 0, gcTime: 0, refetchInterval: 2000 },
  ).data;
  const known = review?.steps.length;
  useEffect(() => {
    if (watch && known !== undefined && watch.steps > known) void refetch({ cancelRefetch: false });
  }, [watch, known, refetch]);

  if (!review) {
    return (
      <div className="grid flex-1 bg-surface">
        <Awaiting query={query} />
      </div>
    );
  }
  return <OpenReview review={review} viewers={watch?.viewers ?? []} onDone={onDone} />;
}

function OpenReview({
  review,
  viewers,
  onDone,
}: {
  review: ReviewDetail;
  viewers: string[];
  onDone: OnDone;
}): ReactNode {
  const client = useQueryClient();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the digest names the artefact, which each read copies
  const call = useMemo(() => callOf(review.artefact), [review.digest]);
  const draft = useDraft(review, call);
  const mine = canVote(review, useViewer());

  const finish = (message: string): void => {
    void client.invalidateQueries({ queryKey: ["review", { id: review.id }] });
    onDone([review.id], message);
  };
  const decision = useAction(decideAction, (status) => {
    draft.clear();
    void client.invalidateQueries({ queryKey: ["tags"] });
    finish(
      status === "pending"
        ? `Your vote on ${review.tool} is in. It needs more.`
        : `You ${status} ${review.tool}.`,
    );
  });

  return (
    <article aria-label="Call" className="flex min-w-0 flex-1 flex-col bg-surface">
      <Scroller className="min-h-0 flex-1 overflow-y-auto xl:flex xl:overflow-visible">
        <Scroller className="@container grid min-w-0 flex-1 grid-cols-1 content-start gap-3 p-4 sm:p-5 xl:overflow-y-auto">
          <Heading review={review} viewers={viewers} />
          {mine && <OvertakenEdit draft={draft} />}
          <Warnings review={review} call={call} />
          {review.proposed && review.wants === "decision" && (
            <Edits review={review} proposed={review.proposed} />
          )}
          {mine && draft.edit ? (
            <Editor
              key={review.digest}
              original={call.args}
              schemaJson={review.schemaJson}
              text={draft.edit.text}
              onChange={draft.setArgs}
              onCheck={draft.setCheck}
            />
          ) : (
            <Arguments args={call.args} facts={review.facts} />
          )}
          {call.result !== undefined && <Arguments args={{ result: call.result }} />}
          {mine && review.wants === "result" && (
            <AnswerField draft={draft} replacing={call.result !== undefined} />
          )}
        </Scroller>
        <Context review={review} onReuse={mine && draft.overtaken === undefined ? draft.reuse : undefined} />
      </Scroller>
      {mine ? (
        <DecisionBar review={review} draft={draft} decision={decision} onPassed={finish} />
      ) : (
        <Outcome review={review} decision={decision} />
      )}
    </article>
  );
}

function Heading({ review, viewers }: { review: ReviewDetail; viewers: string[] }): ReactNode {
  const isPending = review.status === "pending";
  return (
    <div className="grid grid-cols-1 gap-1">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <ReviewLink
          to={undefined}
          aria-label="Back to the queue"
          className={`${buttonClass("quiet")} -ml-2 lg:hidden`}
        >
          <ArrowLeft />
        </ReviewLink>
        <h2 className="min-w-0 font-mono font-semibold text-lg tracking-tight wrap-anywhere">
          <Revealed text={review.tool} />
        </h2>
        {!isPending && <StatusBadge status={review.status} />}
        <RunBadge {...review} />
        <RiskBadge risk={review.risk} />
        {isPending && viewers.length > 0 && (
          <Badge tone="changed" className="ml-auto">
            <Eye /> Also open: {viewers.map(nameOf).join(", ")}
          </Badge>
        )}
      </div>
      <p className="text-muted wrap-anywhere">
        From {nameOf(review.agent)} · <Ago at={review.createdAt} />
        {isPending && review.deadline && (
          <span className="text-warn">
            {" · "}
            <Countdown to={review.deadline} />
          </span>
        )}
      </p>
    </div>
  );
}
