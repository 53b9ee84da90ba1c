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
  /** No rule wants this. The agent asked for it, in a CHAP `review.request`. */
  asked?: true;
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

export const ANY_ONE = "any_one_approves";
export const REVIEW_RULE = /^(any_one_approves|all_approve|quorum:0*[1-9]\d{0,8})$/;

/** CHAP's `to` and `rule` as requirements. A workspace or a group among `to` stands for every reviewer. */
export function askedFor(to: readonly string[], rule: string): Requirement[] {
  const named = [...new Set(to.filter((name) => !/^(workspace|group):/.test(name)))];
  const toEveryone = to.some((name) => !named.includes(name));
  const quorum = rule.startsWith("quorum:") ? Number(rule.slice("quorum:".length)) : 1;
  const enough: Requirement = { approvals: quorum, reviewers: toEveryone ? undefined : named, asked: true };
  if (rule !== "all_approve" || named.length === 0) return [enough];
  const all: Requirement = { approvals: named.length, reviewers: named, asked: true };
  return toEveryone ? [all, enough] : [all];
}

/** What the agent asked for, unless that is just any one reviewer. */
export function askedBeyondDefault(terms: { to: readonly string[]; rule: string } | null): Requirement[] {
  const asked = terms ? askedFor(terms.to, terms.rule) : [];
  return asked.some(({ approvals, reviewers }) => approvals > 1 || reviewers) ? asked : [];
}

/** What the agent asked for adds to the rules, and takes the place of the default. */
export function withAsked(ruled: readonly Requirement[], asked: readonly Requirement[]): Requirement[] {
  return asked.length === 0 ? [...ruled] : [...ruled.filter((each) => each.rule), ...asked];
}
