import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Dashboard, preload, queryString, type SearchParams } from "@/app/dashboard";
import { requireVisit, type Visit } from "@/app/session";
import type { Seed } from "@/components/data/queries";
import { filtersFrom, reviewsPath } from "@/components/reviews/address";
import { Desk } from "@/components/reviews/desk";
import { unlessRefused } from "@/lib/problem";
import { getReview } from "@/lib/reviews/get-review";

interface Props {
  params: Promise<{ id?: string[] }>;
  searchParams: SearchParams;
}

export default async function ReviewsPage({ params, searchParams }: Props): Promise<ReactNode> {
  const id = (await params).id?.join("/");
  const filters = filtersFrom(await queryString(searchParams));
  const path = reviewsPath(id, filters);
  const visit = await requireVisit(path);

  // A mistyped filter leaves the queue unseeded, and the list itself then shows why.
  const queue = await preload(visit.ctx, "queue", filters).catch(unlessRefused);
  const opening = id ?? queue?.data.items[0]?.id;
  const review = opening
    ? await preload(visit.ctx, "review", { id: opening }).catch(unlessRefused)
    : undefined;
  if (id && !review) await openInOtherWorkspace(visit, id, path);

  const seeds = [queue, review].filter((seed) => seed !== undefined) as Seed[];
  return (
    <Dashboard {...visit} title="Reviews" seeds={seeds}>
      <Desk />
    </Dashboard>
  );
}

/** An agent's link names no workspace, and may be to any that this person is in. */
async function openInOtherWorkspace({ ctx, session }: Visit, id: string, path: string): Promise<never> {
  for (const actor of session.actors) {
    const found = await getReview({ ...ctx, actor }, id).catch(unlessRefused);
    if (found) redirect(`/workspaces/${actor.workspace}?${new URLSearchParams({ next: path })}`);
  }
  notFound();
}
