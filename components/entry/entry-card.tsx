import Link from "next/link";
import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

/** The frame of every page that stands outside a workspace. */
export function EntryCard({
  title,
  lead,
  children,
}: {
  title: string;
  lead: string;
  children: ReactNode;
}): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center p-4">
      <title>{title}</title>
      <div className="w-full max-w-sm rounded-xl border bg-surface p-7 shadow-xs">
        <Logo className="size-8" />
        <h1 className="mt-5 font-semibold text-lg tracking-tight">{title}</h1>
        <p className="mt-1 mb-5 text-muted">{lead}</p>
        {children}
      </div>
    </main>
  );
}

export function SignInLink(): ReactNode {
  return (
    <Link href="/sign-in" className="link">
      Sign in
    </Link>
  );
}

export function SpentLink({ lead }: { lead: string }): ReactNode {
  return (
    <EntryCard title="This link is no longer valid" lead={lead}>
      <SignInLink />
    </EntryCard>
  );
}
