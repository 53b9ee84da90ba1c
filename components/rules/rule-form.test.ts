import fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/json/value";
import { exactJson } from "@/test/arbitraries";
import { faultIn, formOf, ruleOf } from "./rule-form";

const blank = formOf({ name: "Rule", action: "review" });
const typed = (op, value, path = "amount") => ({ ...blank, when: [{ key: 0, path, op, value }] });

test.each([
  ["gt", "1000", "1000"],
  ["gt", " 0.10 ", "0.10"],
  ["eq", "2512292042121000001", "2512292042121000001"],
  ["eq", " acct-7 ", '"acct-7"'],
  ["eq", '"1,000"', '"1,000"'],
  ["in", "acct-7, acct-8,", '["acct-7","acct-8"]'],
  ["in", "100, 200", "[100,200]"],
  ["in", "[100,200]", "[100,200]"],
  ["in", '"a, b", "c"', '["a, b","c"]'],
])("%s %j is saved as %s", (op, value, json) => {
  expect(faultIn(typed(op, value))).toBeUndefined();
  expect(stringifyJson(ruleOf(typed(op, value)).when[0].value)).toBe(json);
});

test.each([
  [typed("gt", "1,000"), /no separators/],
  [typed("eq", "1,000.50"), /no separators/],
  [typed("in", "1,500"), /no separators/],
  [typed("in", "20, 10,500"), /no separators/],
  [typed("gt", "$1000"), /takes a number/],
  [typed("eq", '"acct-7'), /valid JSON/],
  [typed("in", "[a, b]"), /in quotes/],
  [typed("eq", " "), /a value/],
  [typed("eq", "1", ""), /Name the argument/],
  [{ ...blank, expiresIn: "3.600" }, /whole numbers/],
  [{ ...blank, approvals: "" }, /whole numbers/],
  [{ ...blank, name: " " }, /a name/],
])("what could be misread is refused: %#", (form, fault) => expect(faultIn(form)).toMatch(fault));

test.each([
  ["amount", "/amount"],
  ["lines[0].amount", "/lines/0/amount"],
  ["payee/id", "/payee/id"],
  ["/a.b", "/a.b"],
])("the argument %s is %s", (path, pointer) => {
  expect(ruleOf(typed("eq", "1", path)).when[0].path).toBe(pointer);
});

test("an agent needs no prefix, and a rule that allows keeps no reviewers", () => {
  const form = { ...blank, action: "allow", agent: "payer", reviewers: ["human:sam@example.org"] };
  expect(ruleOf(form)).toEqual({ name: "Rule", action: "allow", agent: "agent:payer" });
});

test("a saved rule comes through the editor unchanged", () => {
  const condition = fc.oneof(
    fc.record({ op: fc.constantFrom("eq", "ne"), value: exactJson.value }),
    fc.record({ op: fc.constant("in"), value: fc.array(exactJson.value, { minLength: 1, maxLength: 3 }) }),
  );
  fc.assert(
    fc.property(condition, ({ op, value }) => {
      const when = [{ path: "/a~1b/0", op, value }];
      const rule = {
        name: "R",
        action: "review",
        agent: "*",
        when,
        risk: "low",
        approvals: 2,
        expires_in: 60,
      };
      expect(faultIn(formOf(rule))).toBeUndefined();
      expect(stringifyJson(ruleOf(formOf(rule)))).toBe(stringifyJson(rule));
    }),
  );
});
