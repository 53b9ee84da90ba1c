import { statusOf, type Task } from "./task";

export const EVENTS = ["review.opened", "review.decided", "review.expired", "review.cancelled"] as const;
export type EventType = (typeof EVENTS)[number];

/** The news in a change to a task. A call that a rule settles never waited for anyone, and is none. */
export function eventBetween(before: Task | undefined, after: Task): EventType | undefined {
  const [waited, waits] = [
    before !== undefined && statusOf(before) === "pending",
    statusOf(after) === "pending",
  ];
  if (waited === waits) return undefined;
  if (waits) return "review.opened";
  const last = after.steps.at(-1)?.kind;
  if (last === "expire") return "review.expired";
  return last === "withdraw" || last === "escalate" || last === "abstain"
    ? "review.cancelled"
    : "review.decided";
}
