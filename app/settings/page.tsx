import type { ReactNode } from "react";
import { Dashboard, preload } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { Account, Workspaces } from "@/components/settings/account";
import { SettingsFrame } from "@/components/settings/frame";
import { Keys } from "@/components/settings/keys";
import { People } from "@/components/settings/people";
import { hasPassword } from "@/lib/access/passwords";

export default async function SettingsPage(): Promise<ReactNode> {
  const visit = await requireVisit("/settings");
  const seeds = await Promise.all([preload(visit.ctx, "people"), preload(visit.ctx, "keys")]);
  return (
    <Dashboard {...visit} title="Settings" seeds={seeds}>
      <SettingsFrame current="/settings">
        <People />
        <Keys />
        <Workspaces />
        {(await hasPassword(visit.ctx)) && <Account />}
      </SettingsFrame>
    </Dashboard>
  );
}
