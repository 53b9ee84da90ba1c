import { Inbox } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { Preview, RiskBadge, RunBadge, StatusBadge } from "@/components/call/status";
import type { PagedData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { Awaiting, Empty } from "@/components/ui/states";
import { Ago, Countdown } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { nameOf } from "@/lib/chap/envelope";
import { approvalsMissing } from "@/lib/chap/quorum";
import type { QueueFilters } from "@/lib/reviews/list-queue";
import type { ReviewSummary } from "@/lib/reviews/summary";
import { passOf } from "./can-vote";
import { ReviewLink } from "./review-link";

interface QueueProps extends PagedData<"queue"> {
  filters: QueueFilters;
  selected: string | undefined;
}

export function Queue({ items, query, filters, selected }: QueueProps): ReactNode {
  if (!items) return <Awaiting query={query} />;
  if (items.length === 0) {
    const { view, order: _, ...narrowing } = filters;
    const unfiltered = view === "history" ? "Nothing is decided yet" : "Nothing is waiting";
    return <Empty icon={Inbox} title={Object.keys(narrowing).length > 0 ? "No call matches" : unfiltered} />;
  }
  return (
    <div className="min-h-0 overflow-y-auto">
      <ul className="divide-y border-b">
        {items.map((review) => (
          <Row key={review.id} review={review} selected={review.id === selected} />
        ))}
      </ul>
      {query.hasNextPage && (
        <Button
          variant="quiet"
          className="my-2 w-full"
          disabled={query.isFetchingNextPage}
          onClick={() => query.fetchNextPage()}
        >
          Show more
        </Button>
      )}
    </div>
  );
}

function scrollIntoView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

const Row = memo(function Row({ review, selected }: { review: ReviewSummary; selected: boolean }): ReactNode {
  const isPending = review.status === "pending";
  return (
    <li ref={selected ? scrollIntoView : undefined}>
      <ReviewLink
        to={review.id}
        aria-current={selected}
        className="grid grid-cols-1 gap-0.5 px-3 py-2.5 -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-surface aria-[current=true]:shadow-[inset_2px_0_var(--color-ink)]"
      >
        <span className="flex items-center gap-2">
          <Inline text={review.tool} className="truncate font-medium" />
          {isPending ? <RiskBadge risk={review.risk} /> : <StatusBadge status={review.status} />}
          <span className={`ml-auto text-xs ${isPending && review.deadline ? "text-warn" : "text-muted"}`}>
            {isPending && review.deadline ? (
              <Countdown to={review.deadline} />
            ) : (
              <Ago at={(!isPending && review.steps.at(-1)?.at) || review.createdAt} />
            )}
          </span>
        </span>
        <Preview preview={review.preview} />
        <span className="flex min-h-5 items-center gap-1.5 text-muted text-xs">
          <span className="mr-auto truncate">{nameOf(review.agent)}</span>
          {isPending ? <Votes review={review} /> : <RunBadge {...review} />}
        </span>
      </ReviewLink>
    </li>
  );
});

function Votes({ review }: { review: ReviewSummary }): ReactNode {
  const { requirements, approvers, steps, wants } = review;
  const { participant } = useViewer();
  const needed = approvers.length + approvalsMissing(requirements, approvers);
  const pass = passOf(review, { participant });
  const mine = approvers.includes(participant) ? "you approved" : pass && `you ${pass}ed`;
  return (
    <>
      {wants === "result" && <Badge>wants an answer</Badge>}
      {mine ? (
        <Badge>{mine}</Badge>
      ) : (
        steps.some(({ to }) => to?.includes(participant)) && <Badge tone="changed">asked of you</Badge>
      )}
      {needed > 1 && (
        <span className="whitespace-nowrap tabular-nums">
          {approvers.length} of {needed}
        </span>
      )}
    </>
  );
}
