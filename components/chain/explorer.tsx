"use client";

import { Download } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { dashboardPath } from "@/components/data/fetch-query";
import { useViewer } from "@/components/data/viewer";
import { go } from "@/components/ui/address";
import { buttonClass } from "@/components/ui/button";
import { Anchors } from "./anchors";
import { EntryDrawer } from "./entry-drawer";
import { EntryList } from "./entry-list";
import { VerdictBanner } from "./verdict-banner";

const FORMATS = [
  ["json", "JSON"],
  ["jsonl", "JSON Lines"],
  ["csv", "CSV"],
];

export function Explorer(): ReactNode {
  const { workspace } = useViewer();
  const entry = useSearchParams().get("entry");
  return (
    <div className="mx-auto flex w-full max-w-6xl flex-col gap-3 p-3 sm:p-5">
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto font-semibold text-lg tracking-tight">Chain</h1>
        {FORMATS.map(([format, name]) => (
          <a
            key={format}
            download
            href={dashboardPath(workspace, `export?format=${format}`)}
            aria-label={`Export ${name}`}
            className={buttonClass()}
          >
            <Download /> {name}
          </a>
        ))}
      </div>
      <VerdictBanner />
      <Anchors />
      <EntryList />
      {entry && <EntryDrawer key={entry} seq={Number(entry)} onClose={() => go("/chain")} />}
    </div>
  );
}
