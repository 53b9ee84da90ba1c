import type { ReactNode } from "react";
import type { SearchParams } from "@/app/dashboard";
import { EntryCard, SpentLink } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { NEW_PASSWORD, PASSWORD } from "@/components/entry/fields";
import { LinkAccount, WaysIn } from "@/components/entry/sign-on";
import { findInvitation } from "@/lib/access/accept-invitation";
import { sharedServices } from "@/lib/server/shared";
import { acceptInvitationAction } from "../../actions";

export default async function InvitationPage({
  params,
  searchParams,
}: {
  params: Promise<{ token: string }>;
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const [{ token }, { sso }] = [await params, await searchParams];
  const services = sharedServices();
  const invitation = await findInvitation(services, token);
  if (!invitation) return <SpentLink lead="An invitation works once, and for seven days." />;

  const { email, workspace, role, hasAccount } = invitation;
  const { oidc, passwords } = services;
  if (oidc && sso === "unlinked") return <LinkAccount next="/reviews" invited={{ token, email }} />;

  const field = hasAccount
    ? { ...PASSWORD, label: "Password of your account" }
    : { ...NEW_PASSWORD, label: "Choose a password" };
  return (
    <EntryCard title={`Join ${workspace}`} lead={`${email} is invited as ${role}.`}>
      <WaysIn signOn={oidc && { hidden: { token }, refusal: sso }}>
        {passwords && (
          <EntryForm
            action={acceptInvitationAction}
            hidden={{ token }}
            fields={[field]}
            submit="Join"
            secondary={Boolean(oidc)}
          />
        )}
      </WaysIn>
    </EntryCard>
  );
}
