"use client";

import { type ReactNode, useSyncExternalStore } from "react";

function everySecond(notify: () => void): () => void {
  const timer = setInterval(notify, 1000);
  return () => clearInterval(timer);
}

/** Text that depends on the reader's clock or time zone, which the server does not know. */
function useClockText(spell: () => string): string {
  return useSyncExternalStore(everySecond, spell, () => "");
}

export function spanOf(seconds: number): string {
  if (seconds < 60) return `${Math.floor(seconds)}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** In the largest unit that leaves no remainder: 90 minutes are not "1h". */
export function exactSpanOf(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600}h`;
  return seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}

function Time({ at, spell }: { at: string; spell: (secondsSince: number) => string }): ReactNode {
  const text = useClockText(() => spell((Date.now() - Date.parse(at)) / 1000));
  return (
    <time dateTime={at} title={at} className="whitespace-nowrap tabular-nums">
      {text}
    </time>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  return <Time at={at} spell={(since) => (since < 60 ? "just now" : `${spanOf(since)} ago`)} />;
}

export function Countdown({ to }: { to: string }): ReactNode {
  return <Time at={to} spell={(since) => (since < 0 ? `${spanOf(-since)} left` : "overdue")} />;
}

const localFormat = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "medium",
  hourCycle: "h23",
});

export function LocalTime({ at }: { at: string }): ReactNode {
  return <Time at={at} spell={(since) => (Number.isNaN(since) ? at : localFormat.format(new Date(at)))} />;
}
