import type { ReactNode } from "react";
import type { SearchParams } from "@/app/dashboard";
import { currentSession, localPath } from "@/app/session";
import { EntryCard } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { signInAction } from "../actions";

export default async function SignInPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const session = await currentSession();
  const lead =
    session?.actors.length === 0
      ? `${session.user.email} is in no workspace. Ask an admin for an invitation, or use another account.`
      : "New here? Ask an admin for an invitation.";
  return (
    <EntryCard title="Sign in to Countersign" lead={lead}>
      <EntryForm
        action={signInAction}
        hidden={{ next: localPath((await searchParams).next) }}
        fields={[
          { name: "email", label: "Email", type: "email", autoComplete: "username" },
          { name: "password", label: "Password", type: "password", autoComplete: "current-password" },
        ]}
        submit="Sign in"
      />
    </EntryCard>
  );
}
