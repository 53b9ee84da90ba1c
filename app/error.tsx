"use client";

import type { ReactNode } from "react";
import { EntryCard } from "@/components/entry/entry-card";
import { Button } from "@/components/ui/button";

export default function ErrorPage(): ReactNode {
  return (
    <EntryCard
      title="This page could not be shown"
      lead="If it keeps happening, the server's log has the cause."
    >
      <Button onClick={() => location.reload()}>Try again</Button>
    </EntryCard>
  );
}
