import fc from "fast-check";
import { expect, test } from "vitest";
import { isProblem } from "@/lib/problem";
import "@/test/arbitraries";
import { GENESIS } from "./link";
import { isClosed, statusOf } from "./task";
import { transition } from "./transition";

const ROLES = {
  "agent:a": "agent",
  "agent:b": "agent",
  "human:sam": "reviewer",
  "human:kim": "admin",
  "human:ida": "auditor",
};
const artefact = { tool: "transfer", args: { amount: 100 }, tool_call_id: "c1" };

function send(task, method, from, params = {}, moment = {}) {
  const seq = (task?.steps.at(-1)?.seq ?? 0) + 1;
  const envelope = {
    method,
    params: { from, task_id: task?.id, approved_artefact_digest: task?.digest, ...params },
  };
  const at = {
    seq,
    arrived: "2027-01-01T00:00:00.000Z",
    link: GENESIS,
    senderRole: ROLES[from],
    stopped: false,
  };
  return transition(task, envelope, { ...at, ...moment });
}

function underReview(request = {}) {
  const countersign = { request_id: "req_1", editable: true, wants: "decision" };
  const created = send(undefined, "task.create", "agent:a", { input: artefact, countersign });
  const completed = send(created, "task.complete", "agent:a", { output: artefact });
  expect([statusOf(created), statusOf(completed)]).toEqual(["unreviewed", "unreviewed"]);
  return send(completed, "review.request", "agent:a", { artefact, to: [], ...request });
}

const setAmount = (value) => ({ diff: [{ op: "replace", path: "/args/amount", value }], rationale: "r" });

test("whatever is sent, a call is released only by enough deciders of its final form, and then stays put", () => {
  const move = fc.record({
    from: fc.constantFrom(...Object.keys(ROLES), "service:policy", "human:stranger"),
    method: fc.constantFrom(
      ...["decide.approve", "decide.approve", "decide.override", "decide.reject", "abstain.declare"],
      ...["review.request", "review.request", "task.complete", "control.cancel"],
    ),
    amount: fc.nat(),
  });
  let releases = 0;
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 2 }),
      fc.array(move, { maxLength: 40, size: "max" }),
      (approvals, moves) => {
        let task = underReview({ countersign: { requirements: [{ approvals }] } });
        let backers = new Set();
        for (const { from, method, amount } of moves) {
          const before = task;
          try {
            task = send(task, method, from, {
              ...setAmount(amount),
              artefact: task.artefact,
              output: task.artefact,
              to: [],
            });
          } catch (error) {
            if (isProblem(error)) continue;
            throw error;
          }
          expect(isClosed(before)).toBe(false);
          if (method === "decide.override") backers = new Set([from]);
          if (method === "decide.approve") backers.add(from);
          if (!["approved", "edited"].includes(statusOf(task))) continue;
          releases++;
          expect(backers.size).toBeGreaterThanOrEqual(approvals);
          expect(["human:sam", "human:kim"]).toEqual(expect.arrayContaining([...backers]));
        }
      },
    ),
  );
  expect(releases).toBeGreaterThan(100);
});

test.each([
  ["the tool", { op: "replace", path: "/tool", value: "delete_all" }],
  ["the call's id", { op: "remove", path: "/tool_call_id" }],
  ["the arguments into a list", { op: "replace", path: "/args", value: [] }],
  ["a result in", { op: "add", path: "/result", value: 1 }],
  ["the whole artefact", { op: "replace", path: "", value: null }],
])("no override can edit %s", (_, operation) => {
  expect(() => send(underReview(), "decide.override", "human:sam", { diff: [operation] })).toThrow(
    /Only a call's arguments/,
  );
});

test("a decision is bound to the digest, the deadline and the stop switch", () => {
  const task = underReview({ deadline: "2027-01-01T01:00:00.000Z" });
  const approve = (params, moment) => () => send(task, "decide.approve", "human:sam", params, moment);
  expect(approve({ approved_artefact_digest: GENESIS })).toThrow(/digest/);
  expect(approve({}, { arrived: task.deadline })).toThrow(/deadline/);
  expect(approve({}, { stopped: true })).toThrow(/stopped/);
  expect(statusOf(approve()())).toBe("approved");
});

test("the rules can expire a call only once it is overdue", () => {
  const task = underReview({ deadline: "2027-01-01T01:00:00.000Z" });
  expect(() => send(task, "control.cancel", "service:policy")).toThrow();
  expect(statusOf(send(task, "control.cancel", "service:policy", {}, { arrived: task.deadline }))).toBe(
    "expired",
  );
});
