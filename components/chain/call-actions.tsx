import Link from "next/link";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/data/download-link";
import { useData } from "@/components/data/queries";
import { buttonClass } from "@/components/ui/button";

export function CallActions({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const signing = !useData("status").data?.alarm;
  return (
    <div className="flex flex-wrap gap-2 print:hidden">
      <Link href={`/reviews/${id}`} prefetch={false} className={buttonClass("quiet")}>
        Open the review
      </Link>
      {signing && <DownloadLink path={`reviews/${id}/receipt`}>Receipt</DownloadLink>}
      {children}
    </div>
  );
}
