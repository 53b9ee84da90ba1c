"use client";

import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { useData } from "@/components/data/queries";
import { useViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { Scroller } from "@/components/ui/scroller";
import { Awaiting } from "@/components/ui/states";
import { linkOf } from "@/lib/chap/link";
import { CallActions } from "./call-actions";
import { Story } from "./story";

/** One call's story on a page of its own, for paper. */
export function CallPage({ id }: { id: string }): ReactNode {
  const { workspace } = useViewer();
  const query = useData("story", { id });
  if (!query.data) return <Awaiting query={query} />;
  return (
    <Scroller className="flex-1 overflow-y-auto bg-surface print:overflow-visible">
      <div className="mx-auto grid max-w-3xl grid-cols-1 gap-5 p-4 sm:p-6">
        <div className="flex flex-wrap items-start justify-between gap-3">
          <div>
            <h1 className="font-semibold text-lg tracking-tight">The story of a call</h1>
            <p className="verbatim text-muted">
              {workspace} · {id}
            </p>
          </div>
          <CallActions id={id}>
            <Button variant="primary" onClick={() => print()}>
              <Printer /> Print
            </Button>
          </CallActions>
        </div>
        <Story {...query.data} />
        <section className="grid break-inside-avoid grid-cols-1 gap-2 border-t pt-4 text-muted text-xs">
          <h2 className="heading">Times in UTC, and links</h2>
          {query.data.entries.map(({ seq, arrived, envelope, prevHash }) => (
            <p key={seq} className="font-mono wrap-anywhere">
              {seq} · {arrived}
              <br />
              {linkOf(envelope, prevHash)}
            </p>
          ))}
          <p>This page proves nothing by itself. The call's receipt does, and holds the same entries.</p>
        </section>
      </div>
    </Scroller>
  );
}
