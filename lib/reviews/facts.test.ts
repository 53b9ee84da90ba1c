import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { learnFrom } from "./facts";

const history = (length: number, args) => learnFrom(Array.from({ length }, (_, i) => args(i)));
const transfers = history(40, (i) => ({ amount: 80 + i, to: `acct-${i % 3}`, memo: `invoice ${i}` }));
const usual = { amount: 100, to: "acct-1", memo: "invoice 1" };
const isNew = (pointer: string, among = 40) => [{ pointer, kind: "new-value", among }];

test("a new payee is news, but not a new memo or amount", () => {
  expect(transfers({ amount: 150, to: "acct-1", memo: "never seen" })).toEqual([]);
  expect(transfers({ ...usual, to: "acct-9" })).toEqual(isNew("/to"));
});

test.each(["9000", "-9000", "9e3", '"9000"'])("%s is far above the usual", (amount) => {
  expect(transfers({ ...usual, amount: parseJson(amount) })).toEqual([
    { pointer: "/amount", kind: "large-number", times: 90, usual: 100 },
  ]);
});

test("a number too large for a double still makes a fact that JSON can carry", () => {
  const facts = transfers({ ...usual, amount: parseJson("1e999") });
  expect(JSON.parse(JSON.stringify(facts))).toMatchObject([{ times: Number.MAX_SAFE_INTEGER }]);
});

test("an argument that the tool has never had is news, unless its keys always vary", () => {
  expect(transfers({ ...usual, force: true })).toEqual(isNew("/force"));
  expect(history(40, (i) => ({ [`file-${i}`]: "x" }))({ another: "x" })).toEqual([]);
});

test("a new numeric id is told from a known one by its last digit", () => {
  const judge = history(40, () => parseJson('{"account": 2512292042121000001}'));
  expect(judge(parseJson('{"account": 2512292042121000001}'))).toEqual([]);
  expect(judge(parseJson('{"account": 2512292042121000002}'))).toEqual(isNew("/account"));
});

test("the items of a list share one history", () => {
  const judge = history(10, () => ({ to: ["a", "b"] }));
  expect(judge({ to: ["b", "a", "c"] })).toEqual(isNew("/to/2", 10));
});

test("four calls make nothing usual", () => {
  expect(history(4, () => usual)({ amount: 1e6, to: "acct-9", force: true })).toEqual([]);
});
