import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Dashboard, preload } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { CallPage } from "@/components/chain/call-page";
import { unlessRefused } from "@/lib/problem";

export default async function StoryPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  const visit = await requireVisit(`/chain/calls/${id}`);
  const story = (await preload(visit.ctx, "story", { id }).catch(unlessRefused)) ?? notFound();
  return (
    <Dashboard {...visit} title={id} seeds={[story]}>
      <CallPage id={id} />
    </Dashboard>
  );
}
