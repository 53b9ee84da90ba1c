import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "border-ink bg-ink text-surface hover:opacity-90",
  plain: "border-edge bg-surface hover:bg-sunken",
  danger: "border-edge bg-surface text-bad hover:bg-bad-soft",
  alarm: "border-bad bg-bad text-surface hover:opacity-90",
  quiet: "border-[transparent] text-muted hover:bg-sunken hover:text-ink",
};

export function buttonClass(variant: keyof typeof VARIANTS = "plain"): string {
  return `inline-flex min-h-8 shrink-0 items-center justify-center gap-1.5 rounded-md border px-2.5 font-medium whitespace-nowrap transition-[opacity,background-color] duration-100 disabled:opacity-50 aria-disabled:opacity-70 ${VARIANTS[variant]}`;
}

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  /** The key that does the same. It is shown, and no part of the button's name. */
  shortcut?: string;
}

export function Button({ variant, shortcut, className = "", children, ...props }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`${buttonClass(variant)} ${className}`} {...props}>
      {children}
      {shortcut && (
        <span
          aria-hidden
          data-key={shortcut}
          className="hidden rounded border border-current/25 px-1 text-[0.6875rem] leading-4 after:content-[attr(data-key)] lg:inline"
        />
      )}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  className = "",
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button variant="quiet" aria-label={label} title={label} className={`w-8 px-0! ${className}`} {...props}>
      <Icon />
    </Button>
  );
}
