import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";
import { isProblem } from "@/lib/problem";
import { dashboardPath } from "./fetch-query";
import { LIVE, useData } from "./queries";
import { useViewer } from "./viewer";

/** The server speaks every five seconds. A connection that is quiet for this long is dead, whatever it says. */
const SILENCE_MS = 12_000;
const RETRY_MS = 1000;

/** Keeps the live queries fresh, and says whether the server can be heard. */
export function useLive({ evenWhenHidden }: { evenWhenHidden: boolean }): boolean {
  const { workspace } = useViewer();
  const client = useQueryClient();
  const [connected, setConnected] = useState(true);
  // Browsers allow six connections to a host, so tabs in the background give theirs up.
  const listening = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden || evenWhenHidden,
    () => true,
  );

  // Someone who has been removed must not keep what is on screen. The page then says where they stand.
  const { error } = useData("status");
  useEffect(() => {
    if (isProblem(error) && error.code === "not_found") location.reload();
  }, [error]);

  useEffect(() => {
    if (!listening) return;
    const refresh = refresherFor(client);
    let source: EventSource;
    let timer: number;
    const after = (ms: number, next: () => void): void => {
      clearTimeout(timer);
      timer = window.setTimeout(next, ms);
    };
    const lose = (): void => {
      source.close();
      setConnected(false);
      // If the cause is an ended session or membership, this read is what finds out.
      void client.invalidateQueries({ queryKey: ["status"] }, { cancelRefetch: false });
      after(RETRY_MS, open);
    };
    const open = (): void => {
      source = new EventSource(dashboardPath(workspace, "events"));
      source.onerror = lose;
      source.onmessage = ({ data }) => {
        setConnected(true);
        after(SILENCE_MS, lose);
        if (data === "changed") void refresh();
      };
      after(SILENCE_MS, lose);
    };

    open();
    window.addEventListener("offline", lose);
    return () => {
      window.removeEventListener("offline", lose);
      clearTimeout(timer);
      source.close();
    };
  }, [client, workspace, listening]);

  return connected;
}

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** One refresh at a time, each followed by a rest as long as it took, so a busy server is asked less. */
function refresherFor(client: QueryClient): () => Promise<void> {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    for (running = true; wanted; ) {
      wanted = false;
      const start = performance.now();
      await client.invalidateQueries({ predicate: ({ queryKey }) => LIVE.has(queryKey[0]) });
      await new Promise((resolve) => setTimeout(resolve, Math.min(performance.now() - start, 2000)));
    }
    running = false;
  };
}
