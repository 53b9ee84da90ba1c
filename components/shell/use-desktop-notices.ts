import { useEffect, useRef, useState } from "react";
import type { WorkspaceStatus } from "@/lib/reviews/get-status";
import { plural } from "@/lib/text/plural";

const PREFERENCE = "countersign.notices";

export interface DesktopNotices {
  enabled: boolean;
  /** Absent where the browser offers no notices. */
  toggle?: () => Promise<void>;
}

/** Tells someone who is looking elsewhere that a call has come. It never shows the call. */
export function useDesktopNotices(status: WorkspaceStatus | undefined): DesktopNotices {
  const [enabled, setEnabled] = useState<boolean>();
  const announced = useRef(status?.newest ?? 0);

  useEffect(() => {
    if (!isSecureContext || !("Notification" in window)) return;
    setEnabled(Notification.permission === "granted" && localStorage.getItem(PREFERENCE) === "on");
  }, []);

  useEffect(() => {
    if (!status || status.newest <= announced.current) return;
    announced.current = status.newest;
    if (!enabled || document.hasFocus()) return;
    const body = `${plural(status.waiting, "call")} waiting for review`;
    new Notification("Countersign", { body, tag: "waiting" }).onclick = () => window.focus();
  }, [status, enabled]);

  async function toggle(): Promise<void> {
    const on = !enabled && (await Notification.requestPermission()) === "granted";
    localStorage.setItem(PREFERENCE, on ? "on" : "off");
    setEnabled(on);
  }

  return enabled === undefined ? { enabled: false } : { enabled, toggle };
}
