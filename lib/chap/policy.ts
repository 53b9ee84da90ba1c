import { compareNumber } from "lossless-json";
import { toPath, valueAt } from "@/lib/json/pointer";
import { isNumber, type Json, jsonEquals, kindOf } from "@/lib/json/value";
import type { Call } from "./envelope";
import { DEFAULT_REQUIREMENT, type Requirement, type Risk } from "./quorum";

export const OPERATORS = ["eq", "ne", "gt", "gte", "lt", "lte", "in"] as const;
export const ACTIONS = ["review", "allow", "deny"] as const;

export type Condition = { path: string; op: (typeof OPERATORS)[number]; value: Json };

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

/** Undefined where it cannot be told. */
function matches(rule: Rule, agent: string, call: Pick<Call, "tool" | "args">): boolean | undefined {
  if (!matchesGlob(rule.tool ?? "*", call.tool) || !matchesGlob(rule.agent ?? "*", agent)) return false;
  const results = (rule.when ?? []).map((condition) => holds(condition, call.args));
  if (results.includes(false)) return false;
  return results.includes(undefined) ? undefined : true;
}

function holds({ path, op, value }: Condition, args: Json): boolean | undefined {
  const actual = valueAt(args, toPath(path));
  if (actual === undefined) return undefined;

  if (op === "eq" || op === "ne" || op === "in") {
    const options = op === "in" && Array.isArray(value) ? value : [value];
    const comparable = options.filter((option) => kindOf(option) === kindOf(actual));
    if (comparable.length === 0) return undefined;
    return comparable.some((option) => sameValue(option, actual)) !== (op === "ne");
  }
  if (!isNumber(actual) || !isNumber(value)) return undefined;
  const order = compareNumber(String(actual), String(value));
  return { gt: order > 0, gte: order >= 0, lt: order < 0, lte: order <= 0 }[op];
}

/** Numbers compare by value, so that writing `100.0` does not slip past a rule about `100`. */
function sameValue(a: Json, b: Json): boolean {
  return isNumber(a) && isNumber(b) ? compareNumber(String(a), String(b)) === 0 : jsonEquals(a, b);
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
