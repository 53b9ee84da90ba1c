import { compareNumber } from "lossless-json";
import { toPath, valueAt } from "@/lib/json/pointer";
import { childrenOf, isNumber, type Json, kindOf } from "@/lib/json/value";

export const OPERATORS = ["eq", "ne", "gt", "gte", "lt", "lte", "in"] as const;

export type Condition = { path: string; op: (typeof OPERATORS)[number]; value: Json };

/** Undefined where it cannot be told. */
export type Truth = boolean | undefined;

export function allOf(truths: readonly Truth[]): Truth {
  if (truths.includes(false)) return false;
  return truths.includes(undefined) ? undefined : true;
}

export function holds({ path, op, value }: Condition, args: Json): Truth {
  const actual = valueAt(args, toPath(path));
  if (actual === undefined) return undefined;

  if (op === "in") return isOneOf(Array.isArray(value) ? value : [value], actual);
  if (op === "eq" || op === "ne") {
    const same = equals(value, actual);
    return same === undefined ? undefined : same === (op === "eq");
  }
  if (!isNumber(actual) || !isNumber(value)) return undefined;
  const order = compareNumber(String(actual), String(value));
  return { gt: order > 0, gte: order >= 0, lt: order < 0, lte: order <= 0 }[op];
}

export function sameValue(a: Json, b: Json): boolean {
  return equals(a, b) === true;
}

/** Numbers compare by value at any depth, so that `[100.0]` does not slip past a rule about `[100]`. */
function equals(wanted: Json, actual: Json | undefined): Truth {
  if (actual === undefined) return false;
  if (kindOf(wanted) !== kindOf(actual)) return undefined;
  if (isNumber(wanted)) return compareNumber(String(wanted), String(actual)) === 0;
  if (typeof wanted !== "object" || wanted === null) return wanted === actual;
  const children = childrenOf(wanted);
  if (children.length !== childrenOf(actual).length) return false;
  return allOf(children.map(([key, child]) => equals(child, valueAt(actual, [key]))));
}

/** In a list of mixed types, the options of other types are passed over, unless one is `7` to the call's `"7"`. */
function isOneOf(options: readonly Json[], actual: Json): Truth {
  const truths = options
    .filter((option) => kindOf(option) === kindOf(actual) || readAlike(option, actual))
    .map((option) => equals(option, actual));
  if (truths.includes(true)) return true;
  return truths.length === 0 || truths.includes(undefined) ? undefined : false;
}

function readAlike(a: Json, b: Json): boolean {
  if ([a, b].some((value) => ["array", "object"].includes(kindOf(value)))) return false;
  return String(a) === String(b) || Number(String(a)) === Number(String(b));
}
