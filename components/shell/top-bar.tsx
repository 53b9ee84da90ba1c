import { Bell, BellOff, LogOut } from "lucide-react";
import Link, { useLinkStatus } from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { signOutAction } from "@/app/(entry)/actions";
import { useViewer } from "@/components/data/viewer";
import { IconButton } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Logo } from "@/components/ui/logo";
import type { DesktopNotices } from "./use-desktop-notices";

const SECTIONS = [
  ["/reviews", "Reviews"],
  ["/chain", "Chain"],
  ["/insights", "Insights"],
  ["/memory", "Memory"],
  ["/settings", "Settings"],
] as const;

export function TopBar({ waiting, notices }: { waiting: number; notices: DesktopNotices }): ReactNode {
  const { workspace, workspaces, name, role } = useViewer();
  const section = `/${usePathname().split("/")[1]}`;

  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1 border-b bg-surface px-3 py-2 print:hidden">
      <Logo className="size-6" />
      {workspaces.length > 1 ? (
        <Select
          aria-label="Workspace"
          className="max-w-44 border-[transparent]! font-semibold"
          value={workspace}
          options={workspaces}
          onChange={(id) => location.assign(`/workspaces/${id}?next=${section}`)}
        />
      ) : (
        <span className="max-w-44 truncate font-semibold">{workspace}</span>
      )}

      <nav aria-label="Sections" className="flex gap-0.5 max-sm:order-last max-sm:w-full sm:ml-3">
        {SECTIONS.map(([href, text]) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={href === section ? "page" : undefined}
            className="flex h-8 items-center gap-1.5 rounded-md px-2.5 font-medium text-muted max-sm:px-2 hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
          >
            <SectionName>{text}</SectionName>
            {href === "/reviews" && waiting > 0 && (
              <span className="rounded-full bg-ink px-1.5 text-surface text-xs tabular-nums">
                {waiting.toLocaleString("en")}
              </span>
            )}
          </Link>
        ))}
      </nav>

      <div className="ml-auto flex items-center">
        <span className="mr-2 text-muted max-md:hidden">
          {name} · {role}
        </span>
        {notices.toggle && (
          <IconButton
            icon={notices.enabled ? Bell : BellOff}
            label="Desktop notices"
            aria-pressed={notices.enabled}
            onClick={notices.toggle}
          />
        )}
        <form action={signOutAction} onSubmit={() => sessionStorage.clear()} className="flex">
          <IconButton type="submit" icon={LogOut} label="Sign out" />
        </form>
      </div>
    </div>
  );
}

function SectionName({ children }: { children: ReactNode }): ReactNode {
  return (
    <span data-leaving={useLinkStatus().pending || undefined} className="data-leaving:animate-pulse">
      {children}
    </span>
  );
}
