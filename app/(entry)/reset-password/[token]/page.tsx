import type { ReactNode } from "react";
import { EntryCard, SpentLink } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { NEW_PASSWORD } from "@/components/entry/fields";
import { findReset } from "@/lib/access/reset-password";
import { sharedServices } from "@/lib/server/shared";
import { resetPasswordAction } from "../../actions";

/** Only the form spends the link, since mail scanners open every link that they see. */
export default async function ResetPage({
  params,
}: {
  params: Promise<{ token: string }>;
}): Promise<ReactNode> {
  const { token } = await params;
  const services = sharedServices();
  const account = await findReset(services, token);
  if (!account) return <SpentLink lead="A reset link works once, and for an hour." />;

  const { passwords } = services;
  const keys = account.vouched ? "" : ", and revokes your own API keys";
  return (
    <EntryCard
      title={passwords ? "Choose a new password" : "Get back in"}
      lead={`This signs ${account.email} out everywhere else${keys}.`}
    >
      <EntryForm
        action={resetPasswordAction}
        hidden={{ token }}
        fields={passwords ? [NEW_PASSWORD] : []}
        submit={passwords ? "Set password" : "Sign in"}
      />
    </EntryCard>
  );
}
