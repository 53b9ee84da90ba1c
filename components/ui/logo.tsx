import type { ReactNode } from "react";

export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg viewBox="0 0 32 32" role="img" aria-label="Countersign" className={`shrink-0 ${className}`}>
      <rect width="32" height="32" rx="8" className="fill-ink" />
      <path
        d="m9 14.5 4.5 4.5L23 9M9 24h14"
        className="fill-none stroke-surface"
        strokeWidth="2.75"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
