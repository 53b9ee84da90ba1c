import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { numberFrom } from "@/lib/json/value";
import { digits } from "@/test/arbitraries";
import { holds } from "./conditions";
import { judge, matchesGlob } from "./policy";

const AGENT = "agent:payer";
const above = (value) => [{ path: "/amount", op: "gt", value }];
const ruling = (rules, args, tool = "transfer") => judge(rules, AGENT, { tool, args });

describe("a condition", () => {
  test.each([
    ["100.0", "eq", "100", true],
    ["1e2", "eq", "100", true],
    ["-0", "eq", "0", true],
    ["9007199254740993", "eq", "9007199254740992", false],
    ["1000.0000000000000001", "gt", "1000", true],
    ['"a"', "eq", '"A"', false],
    ['"a"', "ne", '"b"', true],
    ['"9000"', "gt", "1000", undefined],
    ['"7"', "eq", "7", undefined],
    ['"7"', "ne", "7", undefined],
    ["null", "lte", "5", undefined],
    ["[100.0]", "eq", "[100]", true],
    ['{"b":2,"a":[1e0]}', "eq", '{"a":[1],"b":2}', true],
    ['["100"]', "eq", "[100]", undefined],
    ['["100",2]', "eq", "[100,3]", false],
    ["[1,2]", "eq", "[1]", false],
    ['{"constructor":1}', "eq", '{"a":1}', false],
    ["7.0", "in", "[7,8]", true],
    ["9", "in", "[7,8]", false],
    ['"9"', "in", "[7,8]", undefined],
    ['"7.0"', "in", '[7,"all"]', undefined],
    ['"some"', "in", '[7,"all"]', false],
    ["[7.0]", "in", "[[7],[8]]", true],
  ])("%s %s %s is %s", (actual, op, value, truth) => {
    expect(holds({ path: "/x", op, value: parseJson(value) }, { x: parseJson(actual) })).toBe(truth);
  });

  test.each(["/missing", "/constructor", "/list/length", "/list/01"])("cannot be told of %s", (path) => {
    expect(holds({ path, op: "ne", value: 1 }, { list: [1, 2] })).toBeUndefined();
  });

  test("orders numbers as exact arithmetic does", () => {
    const scaled = (text) => {
      const [, whole, fraction = "", exponent = "0"] = text.match(/^(-?\d+)(?:\.(\d+))?(?:e(.+))?$/i);
      return BigInt(whole + fraction) * 10n ** BigInt(1010 + Number(exponent) - fraction.length);
    };
    fc.assert(
      fc.property(digits, digits, (a, b) => {
        const [x, y] = [scaled(a), scaled(b)];
        const exact = { eq: x === y, ne: x !== y, gt: x > y, gte: x >= y, lt: x < y, lte: x <= y };
        for (const [op, truth] of Object.entries(exact)) {
          expect(holds({ path: "/x", op, value: numberFrom(b) }, { x: numberFrom(a) })).toBe(truth);
        }
      }),
    );
  });
});

test("a pattern matches what the same regular expression would", () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  fc.assert(
    fc.property(text("a", "b", "*"), text("a", "b"), (pattern, name) => {
      expect(matchesGlob(pattern, name)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(name));
    }),
  );
});

test("the first match wins, and with none any one reviewer decides", () => {
  const rules = [
    { name: "Other agent", action: "deny", agent: "agent:other*" },
    { name: "Large", action: "review", tool: "transfer*", when: above(1000), approvals: 2 },
    { name: "The rest", action: "allow", tool: "transfer" },
  ];
  expect(ruling(rules, { amount: 1001 }).requirements).toEqual([{ rule: "Large", approvals: 2 }]);
  expect(ruling(rules, { amount: 1000 }).action).toBe("allow");
  expect(ruling(rules, {}, "refund")).toEqual({ action: "review", requirements: [{ approvals: 1 }] });
  expect(judge(rules, "agent:other-2", { tool: "transfer", args: {} }).action).toBe("deny");
});

test("a call must satisfy every candidate and what ends the scan, by the earliest deadline", () => {
  const rules = [
    { name: "Huge", action: "review", when: above(5000), approvals: 3, expires_in: 600 },
    { name: "Large", action: "review", when: above(1000), approvals: 2, expires_in: 60 },
  ];
  expect(ruling(rules, { amount: "9000" })).toEqual({
    action: "review",
    requirements: [
      { rule: "Huge", approvals: 3, uncertain: true },
      { rule: "Large", approvals: 2, uncertain: true },
      { approvals: 1 },
    ],
    expiresIn: 60,
  });
});

test.each(["Transfer", "transfer ", "trans\u200bfer", "ｔransfer"])(
  "the tool %j escapes no rule about transfer, and is allowed by none",
  (tool) => {
    const rest = { name: "The rest", action: "allow" };
    const rule = (action) => ({ name: "Transfers", action, tool: "transfer" });
    expect(ruling([rule("deny"), rest], {}, tool).action).toBe("deny");
    expect(ruling([rule("review"), rest], {}, tool).requirements).toMatchObject([{ uncertain: true }]);
    expect(ruling([rule("allow")], {}, tool).action).toBe("review");
  },
);

test("leaving out or mistyping a value never buys a weaker ruling", () => {
  const condition = fc.record({
    path: fc.constantFrom("/a", "/b"),
    op: fc.constantFrom("eq", "ne", "gt", "lte"),
    value: fc.nat(3),
  });
  const rule = fc.record({
    name: fc.constant("Rule"),
    action: fc.constantFrom("allow", "review", "deny"),
    approvals: fc.integer({ min: 1, max: 3 }),
    when: fc.array(condition, { maxLength: 2 }),
  });
  const strength = ({ action, requirements }) =>
    action === "deny" ? 99 : Math.max(...requirements.map(({ approvals }) => approvals));
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 5 }), fc.nat(3), fc.nat(3), (rules, a, b) => {
      const honest = strength(ruling(rules, { a, b }));
      for (const args of [{ b }, { a: `${a}`, b }, { a: [a], b }, { a: null, b }, {}]) {
        expect(strength(ruling(rules, args))).toBeGreaterThanOrEqual(honest);
      }
    }),
  );
});
