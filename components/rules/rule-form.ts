import type { Condition, Rule } from "@/lib/chap/policy";
import { tryParseJson } from "@/lib/json/parse";
import { type Json, stringifyJson } from "@/lib/json/value";

/** A rule as the editor holds it: what has been typed, whether or not it makes sense yet. */
export interface RuleForm {
  key: number;
  name: string;
  action: Rule["action"];
  tool: string;
  agent: string;
  when: ConditionForm[];
  approvals: string;
  reviewers: string[];
  expiresIn: string;
  risk: string;
}

export interface ConditionForm {
  key: number;
  path: string;
  op: Condition["op"];
  value: string;
}

let keys = 0;

export function conditionFormOf({ path = "", op = "gt", value }: Partial<Condition> = {}): ConditionForm {
  return { key: keys++, path, op, value: value === undefined ? "" : stringifyJson(value) };
}

export function formOf(rule: Rule): RuleForm {
  const {
    name,
    action,
    tool = "",
    agent = "",
    when = [],
    approvals = 1,
    reviewers = [],
    expires_in,
    risk = "",
  } = rule;
  const typed = {
    when: when.map(conditionFormOf),
    approvals: String(approvals),
    expiresIn: String(expires_in ?? ""),
  };
  return { key: keys++, name, action, tool, agent, reviewers, risk, ...typed };
}

/** What the server is sent, and checks. */
export function ruleOf({
  name,
  action,
  tool,
  agent,
  when,
  approvals,
  reviewers,
  expiresIn,
  risk,
}: RuleForm): object {
  const review = {
    approvals: Number(approvals),
    reviewers: reviewers.length > 0 ? reviewers : undefined,
    expires_in: expiresIn ? Number(expiresIn) : undefined,
  };
  return {
    name,
    action,
    tool: tool.trim() || undefined,
    agent: agent.trim().replace(/^(?!$|\*|agent:|service:)/, "agent:") || undefined,
    when:
      when.length > 0
        ? when.map((each) => ({ path: pointerOf(each.path), op: each.op, value: comparedValue(each) }))
        : undefined,
    risk: risk || undefined,
    ...(action === "review" && review),
  };
}

/** People leave out the pointer's first slash. */
function pointerOf(path: string): string {
  return path.trim().replace(/^\/?/, "/");
}

/** JSON if it reads as JSON, and otherwise plain text: `1000` is a number, and `acct-7` needs no quotes. */
export function comparedValue({ op, value }: ConditionForm): Json {
  const read = (text: string): Json => {
    const json = tryParseJson(text);
    return json === undefined ? text.trim() : json;
  };
  if (op !== "in") return read(value);
  const list = [tryParseJson(value), tryParseJson(`[${value}]`)].find(Array.isArray);
  return (
    list ??
    value
      .split(",")
      .filter((item) => item.trim())
      .map(read)
  );
}
