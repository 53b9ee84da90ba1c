import { allOf, type Condition, holds, type Truth } from "./conditions";
import type { Call } from "./envelope";
import { DEFAULT_REQUIREMENT, type Requirement, type Risk } from "./quorum";

export const ACTIONS = ["review", "allow", "deny"] as const;

export type Rule = {
  name: string;
  action: (typeof ACTIONS)[number];
  tool?: string;
  agent?: string;
  when?: Condition[];
  approvals?: number;
  reviewers?: string[];
  expires_in?: number;
  risk?: Risk;
};

export interface Ruling {
  action: Rule["action"];
  requirements: Requirement[];
  /** Seconds. */
  expiresIn?: number;
}

/**
 * What the rules ask of a call. The first match ends the scan. A rule that cannot be evaluated is a
 * candidate and the scan goes on, so that leaving out or mistyping a value never buys a weaker rule.
 */
export function judge(rules: readonly Rule[], agent: string, call: Pick<Call, "tool" | "args">): Ruling {
  const candidates: { rule?: Rule; uncertain?: true }[] = [];
  const ended = rules.some((rule) => {
    const match = matches(rule, agent, call);
    if (match !== false) candidates.push(match ? { rule } : { rule, uncertain: true });
    return match;
  });
  if (!ended) candidates.push({});

  const actionOf = ({ rule }: { rule?: Rule }): Rule["action"] => rule?.action ?? "review";
  const taken = candidates.map(actionOf);
  const action = taken.includes("deny") ? "deny" : taken.includes("review") ? "review" : "allow";
  const deciding = candidates.filter((candidate) => actionOf(candidate) === action);
  const limits = deciding.flatMap(({ rule }) => rule?.expires_in ?? []);
  return {
    action,
    requirements: deciding.map(({ rule, uncertain }) =>
      rule ? requirementOf(rule, uncertain) : DEFAULT_REQUIREMENT,
    ),
    expiresIn: limits.length > 0 ? Math.min(...limits) : undefined,
  };
}

function requirementOf(
  { name, action, approvals = 1, reviewers, risk }: Rule,
  uncertain?: true,
): Requirement {
  return { rule: name, approvals: action === "allow" ? 0 : approvals, reviewers, risk, uncertain };
}

export function matches(rule: Rule, agent: string, call: Pick<Call, "tool" | "args">): Truth {
  const tool = matchesGlob(rule.agent ?? "*", agent) && matchesTool(rule.tool ?? "*", call.tool);
  return tool !== false && allOf([tool, ...(rule.when ?? []).map((each) => holds(each, call.args))]);
}

/** Whether `Transfer` is the tool `transfer` depends on who runs it, so that cannot be told here. */
function matchesTool(pattern: string, tool: string): Truth {
  if (matchesGlob(pattern, tool)) return true;
  return matchesGlob(loosely(pattern), loosely(tool)) ? undefined : false;
}

function loosely(name: string): string {
  return name
    .normalize("NFKC")
    .replace(/[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase();
}

/** `*` stands for any run of characters. No regular expression, so no pattern can backtrack. */
export function matchesGlob(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
