import type { ReactNode } from "react";
import { EntryCard, SpentLink } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { EMAIL, NEW_PASSWORD } from "@/components/entry/fields";
import { isSetUpOpen } from "@/lib/access/set-up";
import { sharedServices } from "@/lib/server/shared";
import { setUpAction } from "../../actions";

export default async function SetUpPage({
  params,
}: {
  params: Promise<{ token: string }>;
}): Promise<ReactNode> {
  const { token } = await params;
  if (!(await isSetUpOpen(sharedServices(), token))) {
    return <SpentLink lead="It works only until the first account exists." />;
  }
  return (
    <EntryCard
      title="Set up Countersign"
      lead="Create the first admin and workspace. You can invite others next."
    >
      <EntryForm
        action={setUpAction}
        hidden={{ token }}
        fields={[
          { name: "name", label: "Your name", autoComplete: "name" },
          EMAIL,
          ...(sharedServices().passwords ? [NEW_PASSWORD] : []),
          { name: "workspace", label: "Workspace", placeholder: "payments" },
        ]}
        submit="Create workspace"
      />
    </EntryCard>
  );
}
