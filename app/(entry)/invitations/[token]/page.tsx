import type { ReactNode } from "react";
import { EntryCard, SpentLink } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { findInvitation } from "@/lib/access/accept-invitation";
import { PASSWORD_LENGTH } from "@/lib/access/passwords";
import { sharedServices } from "@/lib/server/shared";
import { acceptInvitationAction } from "../../actions";

export default async function InvitationPage({
  params,
}: {
  params: Promise<{ token: string }>;
}): Promise<ReactNode> {
  const { token } = await params;
  const invitation = await findInvitation(sharedServices(), token);
  if (!invitation) return <SpentLink lead="An invitation works once, and for seven days." />;

  const { email, workspace, role, hasAccount } = invitation;
  const ask = hasAccount ? "Give the password of your account." : "Choose a password.";
  const autoComplete = hasAccount ? "current-password" : "new-password";
  return (
    <EntryCard title={`Join ${workspace}`} lead={`${email} is invited as ${role}. ${ask}`}>
      <EntryForm
        action={acceptInvitationAction}
        hidden={{ token }}
        fields={[
          {
            name: "password",
            label: "Password",
            type: "password",
            autoComplete,
            minLength: PASSWORD_LENGTH.min,
          },
        ]}
        submit="Join"
      />
    </EntryCard>
  );
}
