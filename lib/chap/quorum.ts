export const RISKS = ["low", "medium", "high"] as const;
export type Risk = (typeof RISKS)[number];

/** What one rule asks of a call. A call is released only when all of its requirements are met. */
export interface Requirement {
  /** The rule's name. The default, which applies where no rule does, has none. */
  rule?: string;
  approvals: number;
  /** Who counts. Without it, every reviewer does. */
  reviewers?: string[];
  risk?: Risk;
  /** The rule applies because one of its conditions could not be evaluated. */
  uncertain?: true;
}

export const WHY_UNCERTAIN =
  "a value that it tests is missing or of another type, or the tool's name is nearly the one that it gives";

export const DEFAULT_REQUIREMENT: Requirement = { approvals: 1 };

function counts(requirement: Requirement, person: string): boolean {
  return requirement.reviewers?.includes(person) ?? true;
}

/** Whether some rule that wants approvals would count this person's. */
export function isEligible(requirements: readonly Requirement[], person: string): boolean {
  return requirements.some((requirement) => requirement.approvals > 0 && counts(requirement, person));
}

export function approvalsFor(requirement: Requirement, approvers: readonly string[]): number {
  return approvers.filter((person) => counts(requirement, person)).length;
}

/** The fewest further approvals that could release the call. */
export function approvalsMissing(requirements: readonly Requirement[], approvers: readonly string[]): number {
  return Math.max(0, ...requirements.map((each) => each.approvals - approvalsFor(each, approvers)));
}

export function highestRisk(requirements: readonly Requirement[]): Risk | null {
  return RISKS.findLast((risk) => requirements.some((requirement) => requirement.risk === risk)) ?? null;
}
