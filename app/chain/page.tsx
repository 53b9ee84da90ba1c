import type { ReactNode } from "react";
import { Dashboard, preload, queryString, type SearchParams } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { Explorer } from "@/components/chain/explorer";

export default async function ChainPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const visit = await requireVisit(`/chain?${await queryString(searchParams)}`);
  return (
    <Dashboard {...visit} title="Chain" seeds={[await preload(visit.ctx, "entries")]}>
      <Explorer />
    </Dashboard>
  );
}
