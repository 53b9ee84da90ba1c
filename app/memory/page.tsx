import type { ReactNode } from "react";
import { Dashboard, preload, queryString, type SearchParams } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { memoryFiltersFrom } from "@/components/memory/address";
import { MemoryPage } from "@/components/memory/memory-page";
import { unlessRefused } from "@/lib/problem";

export default async function Page({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const query = await queryString(searchParams);
  const visit = await requireVisit(`/memory?${query}`);
  const seeds = await Promise.all([
    preload(visit.ctx, "memories", memoryFiltersFrom(query)).catch(unlessRefused),
    preload(visit.ctx, "memoryChoices"),
    preload(visit.ctx, "filterChoices"),
  ]);
  return (
    <Dashboard {...visit} title="Memory" seeds={seeds.filter((seed) => seed !== undefined)}>
      <MemoryPage />
    </Dashboard>
  );
}
