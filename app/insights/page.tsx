import type { ReactNode } from "react";
import { Dashboard, preload, queryString, type SearchParams } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { insightsFilterFrom } from "@/components/insights/address";
import { InsightsPage } from "@/components/insights/insights-page";
import { unlessRefused } from "@/lib/problem";

export default async function Page({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const query = await queryString(searchParams);
  const visit = await requireVisit(`/insights?${query}`);
  const insights = await preload(visit.ctx, "insights", insightsFilterFrom(query)).catch(unlessRefused);
  return (
    <Dashboard {...visit} title="Insights" seeds={insights ? [insights] : []}>
      <InsightsPage />
    </Dashboard>
  );
}
