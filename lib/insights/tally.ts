import { DECISIONS, type Decision } from "@/lib/chap/decision";

export type Tally = Record<Decision, number>;

export function emptyTally(): Tally {
  return { approve: 0, edit: 0, answer: 0, deny: 0 };
}

export function totalOf(tally: Tally): number {
  return DECISIONS.reduce((sum, decision) => sum + tally[decision], 0);
}
