import type { ReactNode } from "react";
import { Dashboard, preload, queryString, type SearchParams } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { entryFilterFrom } from "@/components/chain/address";
import { Explorer } from "@/components/chain/explorer";
import { unlessRefused } from "@/lib/problem";

export default async function ChainPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const query = await queryString(searchParams);
  const visit = await requireVisit(`/chain?${query}`);
  // A mistyped filter leaves the list unseeded, and the list itself then shows why.
  const entries = await preload(visit.ctx, "entries", entryFilterFrom(query)).catch(unlessRefused);
  return (
    <Dashboard {...visit} title="Chain" seeds={entries ? [entries] : []}>
      <Explorer />
    </Dashboard>
  );
}
