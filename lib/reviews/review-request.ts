import type { Methods } from "@/lib/chap/envelope";
import { approvalsMissing, type Requirement, WHY_UNCERTAIN } from "@/lib/chap/quorum";

/** Whom a `review.request` goes to and under which rule, as near as CHAP's own terms come to ours. */
export function addressing(
  workspace: string,
  requirements: readonly Requirement[],
  approvers: readonly string[] = [],
): Pick<Methods["review.request"], "to" | "rule"> {
  const named = requirements.every((requirement) => requirement.reviewers);
  const people = new Set(requirements.flatMap((requirement) => requirement.reviewers ?? []));
  const missing = approvalsMissing(requirements, approvers);
  return {
    to: named ? [...people].filter((person) => !approvers.includes(person)) : [`workspace:${workspace}`],
    rule: missing > 1 ? `quorum:${missing}` : undefined,
  };
}

/** The earliest of the limits that are set, as a deadline. */
export function deadlineAfter(now: string, ...limits: (number | null | undefined)[]): string | undefined {
  const seconds = Math.min(...limits.map((limit) => limit ?? Number.POSITIVE_INFINITY));
  return Number.isFinite(seconds) ? new Date(Date.parse(now) + seconds * 1000).toISOString() : undefined;
}

export function ruleNames(requirements: readonly Requirement[]): string {
  const names = requirements.map(({ rule, uncertain }) =>
    uncertain ? `"${rule}" (${WHY_UNCERTAIN})` : `"${rule}"`,
  );
  return names.join(" and ");
}
