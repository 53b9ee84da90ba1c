import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const SOFT = {
  neutral: "bg-sunken text-muted",
  good: "bg-good-soft text-good",
  changed: "bg-changed-soft text-changed",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
};

export type Tone = keyof typeof SOFT;

export const TEXT_TONE: Record<Tone, string> = {
  neutral: "text-muted",
  good: "text-good",
  changed: "text-changed",
  warn: "text-warn",
  bad: "text-bad",
};

export function Badge({
  tone = "neutral",
  className = "",
  ...props
}: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={`inline-flex items-center gap-1 rounded px-1.5 py-px font-medium font-sans text-xs ${SOFT[tone]} ${className}`}
      {...props}
    />
  );
}

interface NoticeProps extends ComponentProps<"div"> {
  tone: Tone;
  icon: LucideIcon;
}

export function Notice({ tone, icon: Icon, className = "", children, ...props }: NoticeProps): ReactNode {
  return (
    <div className={`flex gap-2.5 rounded-lg px-3 py-2 ${SOFT[tone]} ${className}`} {...props}>
      <Icon className="mt-0.5" />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}
