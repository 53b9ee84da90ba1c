import { LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="m-auto grid justify-items-center gap-2 p-8 text-center text-muted">
      <Icon className="size-6!" />
      <p className="font-medium text-ink">{title}</p>
      {children}
    </div>
  );
}

/** What stands in for data that is not here: a spinner, or why it will not come. */
export function Awaiting({ query }: { query: { error: Error | null; refetch(): unknown } }): ReactNode {
  if (!query.error) {
    return (
      <LoaderCircle
        role="status"
        aria-label="Loading"
        aria-hidden={false}
        className="m-auto my-8 animate-spin text-muted"
      />
    );
  }
  return (
    <Empty icon={TriangleAlert} title={query.error.message}>
      <Button onClick={() => query.refetch()}>Try again</Button>
    </Empty>
  );
}
