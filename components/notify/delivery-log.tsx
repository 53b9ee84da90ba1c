import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { useData } from "@/components/data/queries";
import { Dialog } from "@/components/ui/dialog";
import { Awaiting, Empty } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { plural } from "@/lib/text/plural";

const TONES = { pending: "warn", delivered: "good", failed: "bad" } as const;

export function DeliveryLog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  // Sending adds nothing to the chain, so no event announces it.
  const query = useData("deliveries", { id }, { refetchInterval: 1000, gcTime: 0 });
  return (
    <Dialog shape="drawer" title="Latest deliveries" onClose={onClose}>
      {!query.data && <Awaiting query={query} />}
      {query.data?.length === 0 && <Empty icon={Inbox} title="Nothing has been sent yet" />}
      <ul className="divide-y">
        {query.data?.map(({ id, type, at, status, attempts, result }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-3 py-2">
            <Badge tone={TONES[status]}>{status}</Badge>
            <span className="font-medium">{type}</span>
            <span className="flex-1 text-muted">
              {attempts > 0 && `${result}, after ${plural(attempts, "attempt")}`}
            </span>
            <Ago at={at} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
