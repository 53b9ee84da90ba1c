import type { ComponentProps, ReactNode } from "react";

/** A region that may scroll. It takes focus, so that the keyboard can scroll it too. */
export function Scroller({ className = "", ...props }: ComponentProps<"div">): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: scrolling is the interaction
  return <div tabIndex={0} className={`-outline-offset-2 ${className}`} {...props} />;
}
