import type { ReactNode } from "react";
import type { SearchParams } from "@/app/dashboard";
import { EntryCard, SignInLink } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { EMAIL } from "@/components/entry/fields";
import { sharedServices } from "@/lib/server/shared";
import { requestResetAction } from "../actions";

export default async function ForgottenPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { sent } = await searchParams;
  const { notify, passwords } = sharedServices();
  if (!notify.smtp || !passwords) {
    return (
      <EntryCard
        title="Reset your password"
        lead="Ask whoever runs this server for a link. They make one with the command countersign reset-password."
      >
        <SignInLink />
      </EntryCard>
    );
  }
  return sent ? (
    <EntryCard
      title="Check your email"
      lead="If that address has a password here, a link is on its way. It works once, for an hour."
    >
      <SignInLink />
    </EntryCard>
  ) : (
    <EntryCard title="Reset your password" lead="We will email you a link to choose a new one.">
      <EntryForm action={requestResetAction} fields={[EMAIL]} submit="Send link" />
    </EntryCard>
  );
}
