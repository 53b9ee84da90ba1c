import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Inline } from "@/components/call/revealed";
import { useData } from "@/components/data/queries";
import { Dialog } from "@/components/ui/dialog";
import { Awaiting } from "@/components/ui/states";
import type { QueueFilters } from "@/lib/reviews/list-queue";
import type { BulkHandlers } from "./bulk-offer";

// The dialog itself opens at once, so that no key meant for it reaches the call behind.
const Offer = dynamic(() => import("./bulk-offer"), { ssr: false });

interface BulkDialogProps extends BulkHandlers {
  filters: QueueFilters & { tool: string };
}

export function BulkDialog({ filters, ...handlers }: BulkDialogProps): ReactNode {
  // Read once and never refreshed: no call may join the table after it has been looked over.
  const offer = useData("bulk", filters, { staleTime: "static", gcTime: 0 });
  const title = (
    <>
      Decide <Inline text={filters.tool} className="font-mono" /> in bulk
    </>
  );
  return (
    <Dialog shape="large" title={title} onClose={handlers.onClose}>
      {offer.data ? <Offer {...offer.data} {...handlers} /> : <Awaiting query={offer} />}
    </Dialog>
  );
}
