import type { ReactNode } from "react";
import { Dashboard, preload } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { Webhooks } from "@/components/notify/webhooks";
import { SettingsFrame } from "@/components/settings/frame";
import { unlessRefused } from "@/lib/problem";

export default async function NotificationsPage(): Promise<ReactNode> {
  const visit = await requireVisit("/settings/notifications");
  const webhooks = await preload(visit.ctx, "webhooks").catch(unlessRefused);
  return (
    <Dashboard {...visit} title="Notifications" seeds={webhooks ? [webhooks] : []}>
      <SettingsFrame current="/settings/notifications">
        {webhooks ? <Webhooks /> : <p className="text-muted">Only an admin sets up notifications.</p>}
      </SettingsFrame>
    </Dashboard>
  );
}
