import Link from "next/link";
import type { ReactNode } from "react";
import type { SearchParams } from "@/app/dashboard";
import { currentSession, localPath } from "@/app/session";
import { EntryCard } from "@/components/entry/entry-card";
import { EntryForm } from "@/components/entry/entry-form";
import { EMAIL, PASSWORD } from "@/components/entry/fields";
import { LinkAccount, WaysIn } from "@/components/entry/sign-on";
import { sharedServices } from "@/lib/server/shared";
import { signInAction } from "../actions";

export default async function SignInPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const [session, { sso, next }] = [await currentSession(), await searchParams];
  const { oidc, passwords } = sharedServices();
  const hidden = { next: localPath(next) };
  if (oidc && sso === "unlinked") return <LinkAccount {...hidden} />;

  const lead =
    session?.actors.length === 0
      ? `${session.user.email} is in no workspace. Ask an admin for an invitation, or use another account.`
      : "New here? Ask an admin for an invitation.";
  return (
    <EntryCard title="Sign in to Countersign" lead={lead}>
      <WaysIn signOn={oidc && { hidden, refusal: sso }}>
        {passwords && (
          <div className="grid gap-4">
            <EntryForm
              action={signInAction}
              hidden={hidden}
              fields={[EMAIL, PASSWORD]}
              submit="Sign in"
              secondary={Boolean(oidc)}
            />
            <Link href="/reset-password" className="link justify-self-start">
              Forgot your password?
            </Link>
          </div>
        )}
      </WaysIn>
    </EntryCard>
  );
}
