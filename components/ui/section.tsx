import type { ReactNode } from "react";

export function Section({
  id,
  title,
  lead,
  children,
}: {
  id: string;
  title: string;
  lead?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      id={id}
      aria-label={title}
      className="grid grid-cols-1 gap-3.5 rounded-xl border bg-surface p-4 sm:p-5"
    >
      <div>
        <h2 className="font-semibold">{title}</h2>
        {lead && <p className="text-muted">{lead}</p>}
      </div>
      {children}
    </section>
  );
}

export const ROWS =
  "divide-y rounded-lg border *:flex *:min-h-12 *:flex-wrap *:items-center *:gap-x-3 *:gap-y-1 *:px-3 *:py-1.5";
export const INLINE_FORM = "flex flex-wrap items-end gap-2 [&>label]:min-w-36 [&>label]:flex-1";
