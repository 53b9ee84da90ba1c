/** The bands of time to decision, by their names in an address. Each ends where the next starts. */
export const WAITS = {
  "0-10s": { fromSeconds: 0, text: "Under 10 seconds" },
  "10s-1m": { fromSeconds: 10, text: "10 to 60 seconds" },
  "1m-5m": { fromSeconds: 60, text: "1 to 5 minutes" },
  "5m-15m": { fromSeconds: 300, text: "5 to 15 minutes" },
  "15m-1h": { fromSeconds: 900, text: "15 to 60 minutes" },
  "1h-1d": { fromSeconds: 3600, text: "1 to 24 hours" },
  "over-1d": { fromSeconds: 86_400, text: "A day or more" },
} as const;

export type Wait = keyof typeof WAITS;

export const WAIT_NAMES = Object.keys(WAITS) as Wait[];

/** In milliseconds. */
export function startOfWait(name: Wait): number {
  return WAITS[name].fromSeconds * 1000;
}
