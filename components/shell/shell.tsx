"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { OctagonPause, Siren, WifiOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Inline } from "@/components/call/revealed";
import { createQueryClient, useData } from "@/components/data/queries";
import { useLive } from "@/components/data/use-live";
import { type Viewer, ViewerContext } from "@/components/data/viewer";
import { Notice } from "@/components/ui/tone";
import { speakerOf } from "@/lib/audit/sentence";
import { TopBar } from "./top-bar";
import { useDesktopNotices } from "./use-desktop-notices";

interface ShellProps {
  viewer: Viewer;
  title: string;
  seedsJson: string;
  children: ReactNode;
}

export function Shell({ viewer, seedsJson, ...frame }: ShellProps): ReactNode {
  const [client] = useState(() => createQueryClient(JSON.parse(seedsJson)));
  return (
    <ViewerContext value={viewer}>
      <QueryClientProvider client={client}>
        <Frame {...frame} />
      </QueryClientProvider>
    </ViewerContext>
  );
}

function Frame({ title, children }: Pick<ShellProps, "title" | "children">): ReactNode {
  // Polled as well, for the title of a tab that is in the background and no longer listens.
  const status = useData("status", undefined, {
    refetchInterval: 15_000,
    refetchIntervalInBackground: true,
  }).data;
  const notices = useDesktopNotices(status);
  const connected = useLive({ evenWhenHidden: notices.enabled });
  const waiting = status?.waiting ?? 0;

  return (
    <div className="flex h-dvh flex-col print:h-auto">
      <title>{`${waiting > 0 ? `(${waiting}) ` : ""}${title} · Countersign`}</title>
      <header>
        <TopBar waiting={waiting} notices={notices} />
        {!connected && (
          <Notice role="alert" tone="warn" icon={WifiOff} className="rounded-none! border-b">
            The connection is lost, so this page may be out of date. Reconnecting…
          </Notice>
        )}
        {status?.alarm && (
          <Notice role="alert" tone="bad" icon={Siren} className="rounded-none! border-b">
            <strong>The chain's alarm is raised, and nothing is being signed.</strong> {status.alarm.reason}{" "}
            Tell whoever runs this server.
          </Notice>
        )}
        {status?.stop && (
          <Notice role="alert" tone="bad" icon={OctagonPause} className="rounded-none! border-b">
            <p className="line-clamp-3">
              <strong>Releases are stopped.</strong> {speakerOf(status.stop.by)}:{" "}
              <Inline text={status.stop.reason} />
            </p>
          </Notice>
        )}
      </header>
      <main className="relative flex min-h-0 flex-1">{children}</main>
    </div>
  );
}
