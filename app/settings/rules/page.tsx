import type { ReactNode } from "react";
import { Dashboard, preload } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { RulesEditor } from "@/components/rules/rules-editor";
import { StopSwitch } from "@/components/rules/stop-switch";
import { SettingsFrame } from "@/components/settings/frame";
import { stringifyJson } from "@/lib/json/value";
import { getPolicy } from "@/lib/policy/get-policy";

export default async function RulesPage(): Promise<ReactNode> {
  const visit = await requireVisit("/settings/rules");
  const [policy, people] = await Promise.all([getPolicy(visit.ctx), preload(visit.ctx, "people")]);
  return (
    <Dashboard {...visit} title="Rules" seeds={[people]}>
      <SettingsFrame current="/settings/rules">
        <StopSwitch />
        <RulesEditor rulesJson={stringifyJson(policy.rules)} digest={policy.digest} />
      </SettingsFrame>
    </Dashboard>
  );
}
