import Link from "next/link";
import type { ReactNode } from "react";

const PAGES = [
  ["/settings", "People and keys"],
  ["/settings/rules", "Rules"],
  ["/settings/notifications", "Notifications"],
  ["/settings/api", "API"],
] as const;

export function SettingsFrame({
  current,
  children,
}: {
  current: (typeof PAGES)[number][0];
  children: ReactNode;
}): ReactNode {
  return (
    <div className="relative flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-4xl grid-cols-1 gap-5 p-3 pb-16 sm:p-5">
        <div>
          <h1 className="font-semibold text-lg tracking-tight">Settings</h1>
          <nav aria-label="Settings" className="mt-2 flex gap-5 border-b">
            {PAGES.map(([href, text]) => (
              <Link
                key={href}
                href={href}
                prefetch={false}
                aria-current={href === current ? "page" : undefined}
                className="-mb-px border-[transparent] border-b-2 py-2 font-medium text-muted hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
              >
                {text}
              </Link>
            ))}
          </nav>
        </div>
        {children}
      </div>
    </div>
  );
}
