import { expect, test } from "vitest";
import { ruleChanges } from "./rule-changes";

const setting = (...rules) => ({ method: "countersign.set_policy", params: { rules } });
const rule = (name, action) => ({ name, action });

test("a rule is not hidden by another of the same name", () => {
  const before = setting(rule("Pay", "review"), rule("Pay (2)", "deny"), rule("Pay", "deny"));
  const after = setting(rule("Pay", "allow"), rule("Pay (2)", "deny"), rule("Pay", "review"));
  expect(ruleChanges(before, after)).toEqual([
    { path: ["Pay", "action"], before: "review", after: "allow" },
    { path: ["Pay (3)", "action"], before: "deny", after: "review" },
  ]);
});
