import Link from "next/link";
import type { ReactNode } from "react";
import { EntryCard } from "@/components/entry/entry-card";

export default function NotFound(): ReactNode {
  return (
    <EntryCard
      title="There is nothing here"
      lead="The address may be mistyped, or belong to a workspace that you are not in."
    >
      <Link href="/reviews" className="link">
        Go to reviews
      </Link>
    </EntryCard>
  );
}
