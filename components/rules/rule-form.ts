import type { Condition } from "@/lib/chap/conditions";
import type { Rule } from "@/lib/chap/policy";
import { tryParseJson } from "@/lib/json/parse";
import { toPointer } from "@/lib/json/pointer";
import { isNumber, type Json, stringifyJson } from "@/lib/json/value";
import { escapeInvisible } from "@/lib/text/reveal";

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
  return { key: keys++, path, op, value: value === undefined ? "" : escapeInvisible(stringifyJson(value)) };
}

export function formOf(rule: Rule): RuleForm {
  const { name, action, tool = "", agent = "", reviewers = [], risk = "" } = rule;
  const typed = {
    when: rule.when?.map(conditionFormOf) ?? [],
    approvals: String(rule.approvals ?? 1),
    expiresIn: String(rule.expires_in ?? ""),
  };
  return { key: keys++, name, action, tool, agent, reviewers, risk, ...typed };
}

/** What the server is sent, and checks. */
export function ruleOf(form: RuleForm): object {
  const { name, action, tool, agent, when, approvals, reviewers, expiresIn, risk } = form;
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

/** The first thing in a rule that would be saved as something other than what its author meant. */
export function faultIn({ name, action, when, approvals, expiresIn }: RuleForm): string | undefined {
  if (!name.trim()) return "Give the rule a name.";
  if (action === "review" && !(/^\d+$/.test(approvals) && /^\d*$/.test(expiresIn))) {
    return "Approvals and the deadline take whole numbers, with no separators.";
  }
  return when.map(faultInCondition).find(Boolean);
}

function faultInCondition(condition: ConditionForm): string | undefined {
  const { path, op, value } = condition;
  if (!path.trim()) return "Name the argument that each condition tests.";
  if (!value.trim()) return 'Give each condition a value. For empty text, type "".';
  // `1,500` may be one number, two numbers or text.
  if (tryParseJson(value) === undefined && /(^|[\s,])-?\d{1,3}(,\d{3})+(\.\d+)?($|[\s,])/.test(value)) {
    return "Type numbers with no separators, as in 1500, and put a space after each comma of a list.";
  }
  if (tryParseJson(value) === undefined && op !== "in" && /^\s*["[{]/.test(value)) {
    return "A value that begins with a quote or a bracket must be valid JSON.";
  }
  if (op === "in" && !listIn(value) && /["[\]{}]/.test(value)) {
    return "Put every text in the list in quotes, or none of them.";
  }
  const isOrdering = op !== "eq" && op !== "ne" && op !== "in";
  return isOrdering && !isNumber(comparedValue(condition)) ? "This comparison takes a number." : undefined;
}

/** A JSON Pointer as it is, or a path as the desk shows it: `lines[0].amount`. */
function pointerOf(typed: string): string {
  const path = typed.trim();
  return path.startsWith("/") ? path : toPointer(path.split(/[./[\]]/).filter(Boolean));
}

/** JSON if it reads as JSON, and otherwise plain text: `1000` is a number, and `acct-7` needs no quotes. */
export function comparedValue({ op, value }: ConditionForm): Json {
  const read = (text: string): Json => {
    const json = tryParseJson(text);
    return json === undefined ? text.trim() : json;
  };
  if (op !== "in") return read(value);
  const items = value.split(",").filter((item) => item.trim());
  return listIn(value) ?? items.map(read);
}

function listIn(text: string): Json[] | undefined {
  return [tryParseJson(text), tryParseJson(`[${text}]`)].find(Array.isArray);
}
