import type { ReactNode } from "react";
import { Dashboard } from "@/app/dashboard";
import { requireVisit } from "@/app/session";
import { Reference } from "@/components/reference/reference";
import { SettingsFrame } from "@/components/settings/frame";
import { openApiDocument } from "@/lib/openapi/document";

export default async function ApiPage(): Promise<ReactNode> {
  const visit = await requireVisit("/settings/api");
  return (
    <Dashboard {...visit} title="API" seeds={[]}>
      <SettingsFrame current="/settings/api">
        <Reference document={openApiDocument(visit.ctx.url)} url={visit.ctx.url} />
      </SettingsFrame>
    </Dashboard>
  );
}
