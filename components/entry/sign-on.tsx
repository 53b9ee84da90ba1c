import type { ReactNode } from "react";
import { signOnAction } from "@/app/(entry)/actions";
import { ErrorText } from "@/components/ui/field";
import type { SignOnRefusal } from "@/lib/access/single-sign-on";
import { EntryCard } from "./entry-card";
import { EntryForm } from "./entry-form";
import { EMAIL, PASSWORD } from "./fields";

const REFUSALS = new Map<unknown, string>(
  Object.entries({
    failed: "Single sign-on did not complete. Try again.",
    unverified: "Your provider did not give a verified email address.",
    no_account: "Your address has no account here. Open your invitation link, or ask an admin for one.",
    other_address: "Your provider signed you in with another address than the one invited.",
    other_identity:
      "Your address belongs to another identity at your provider. Ask whoever runs this server for a reset link.",
  } satisfies Record<Exclude<SignOnRefusal, "unlinked">, string>),
);

interface WaysInProps {
  /** Absent where the server has no single sign-on. */
  signOn?: { hidden: Record<string, string>; refusal: unknown };
  /** The form for a password, if one may be used. */
  children: ReactNode;
}

export function WaysIn({ signOn, children }: WaysInProps): ReactNode {
  if (!signOn) return children;
  return (
    <div className="grid gap-3.5">
      <ErrorText>{REFUSALS.get(signOn.refusal)}</ErrorText>
      <EntryForm action={signOnAction} hidden={signOn.hidden} submit="Continue with single sign-on" />
      {children && <Or />}
      {children}
    </div>
  );
}

/** For an address whose account was made with a password, by its owner or by someone else. */
export function LinkAccount({
  next,
  invited,
}: {
  next: string;
  invited?: { token: string; email: string };
}): ReactNode {
  const hidden = { next, ...invited };
  return (
    <EntryCard
      title="Is this account yours?"
      lead="Someone made an account for your address, with a password. Give it once to keep the account's workspaces. Single sign-on then replaces the password, and the account's own API keys are revoked."
    >
      <div className="grid gap-3.5">
        <EntryForm
          action={signOnAction}
          hidden={{ ...hidden, account: "mine" }}
          fields={invited ? [PASSWORD] : [EMAIL, PASSWORD]}
          submit="Link my account"
        />
        <Or />
        <p className="text-muted">
          {invited
            ? "If you did not make it, start afresh. The account leaves every workspace that it is in."
            : "If you do not know it, open an invitation link, or ask whoever runs this server for a reset link."}
        </p>
        {invited && (
          <EntryForm
            action={signOnAction}
            hidden={{ ...hidden, account: "not-mine" }}
            submit="Start afresh"
            secondary
          />
        )}
      </div>
    </EntryCard>
  );
}

function Or(): ReactNode {
  return (
    <p className="flex items-center gap-3 text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
      or
    </p>
  );
}
