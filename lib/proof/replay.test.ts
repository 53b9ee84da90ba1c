import { expect, test } from "vitest";
import { OPERATOR, POLICY } from "@/lib/chap/envelope";
import { argsDigestOf } from "@/lib/chap/run";
import { AGENT, Forger, headOf, IDA, KIM, SAM } from "@/test/chains";
import { Replay } from "./replay";

const large = [{ path: "/amount", op: "gt", value: 1000 }];
const RULES = [
  { name: "Huge", action: "deny", when: [{ path: "/amount", op: "gt", value: 9000 }] },
  { name: "Large", action: "review", when: large, approvals: 2, reviewers: [SAM, KIM] },
  { name: "Tiny", action: "allow", when: [{ path: "/amount", op: "lt", value: 5 }] },
  { name: "Hurried", action: "review", when: [{ path: "/amount", op: "eq", value: 7 }], expires_in: 60 },
];
const held = (requirement) => ({ countersign: { requirements: [requirement] } });
const LARGE = held({ rule: "Large", approvals: 2, reviewers: [SAM, KIM] });
const edit = (call, path, value) => ({
  ...call,
  diff: [{ op: "replace", path, value }],
  rationale: "r",
  intent_preserved: true,
});

const claim = ({ task_id }, amount = 100) => ({
  task_id,
  claimant: "a",
  args_digest: argsDigestOf({ args: { amount } }),
});
const outcome = ({ task_id }, amount) => ({ task_id, status: "succeeded", args: { amount }, differs: false });

function approved(chain) {
  const call = chain.submit();
  chain.add("decide.approve", SAM, call);
  return call;
}

function replay(chain) {
  const replayed = new Replay();
  for (const entry of chain.entries) replayed.add(entry, headOf([entry]));
  return replayed;
}

// In each the last entry is the forgery, and all before it are sound.
// biome-ignore format: a table
test.each([
  ["an auditor approves", "not_authorised", (c) => c.add("decide.approve", IDA, c.submit())],
  ["the agent approves its own call", "not_authorised", (c) => c.add("decide.approve", AGENT, c.submit())],
  ["a removed reviewer approves", "not_authorised", (c) => {
    const call = c.submit();
    c.add("countersign.remove_member", OPERATOR, { participant: SAM });
    c.add("decide.approve", SAM, call);
  }],
  ["a reviewer whom the rule does not name approves", "not_authorised", (c) => {
    c.add("countersign.set_role", OPERATOR, { participant: IDA, role: "reviewer" });
    c.add("decide.approve", IDA, c.submit({ amount: 2000 }, LARGE));
  }],
  ["an auditor promotes herself", "not_authorised", (c) => c.add("countersign.set_role", IDA, { participant: IDA, role: "admin" })],
  ["an agent is made a reviewer", "not_authorised", (c) => c.add("countersign.set_role", OPERATOR, { participant: AGENT, role: "reviewer" })],
  ["a reviewer changes the rules", "not_authorised", (c) => c.add("countersign.set_policy", SAM, { rules: [] })],
  ["a reviewer makes a colleague's key", "not_authorised", (c) => c.add("countersign.create_key", SAM, { key_id: "k", participant: KIM })],
  ["a reviewer clears the alarm", "not_authorised", (c) => c.add("countersign.clear_alarm", SAM, { reason: "r", alarm: "a", abandoned: null })],
  ["one person fills a quorum of two", "step_refused", (c) => {
    const call = c.submit({ amount: 2000 }, LARGE);
    for (const _ of [1, 2]) c.add("decide.approve", SAM, call);
  }],
  ["the digest is of another call", "step_refused", (c) => c.add("decide.approve", SAM, { ...c.submit(), approved_artefact_digest: "sha256:0" })],
  ["a denied call is approved", "step_refused", (c) => {
    const call = c.submit();
    c.add("decide.reject", SAM, { ...call, comment: "No" });
    c.add("decide.approve", KIM, call);
  }],
  ["a call is approved during a stop", "step_refused", (c) => {
    c.add("countersign.stop", OPERATOR, { reason: "r" });
    c.add("decide.approve", SAM, c.submit());
  }],
  ["a call is approved past its deadline", "step_refused", (c) => c.add("decide.approve", SAM, c.submit(undefined, { deadline: "2025-01-01T00:00:00.000Z" }))],
  ["a patch does not apply", "step_refused", (c) => c.add("decide.override", SAM, edit(c.submit(), "/args/none", 1))],
  ["a patch changes the tool", "step_refused", (c) => c.add("decide.override", SAM, edit(c.submit(), "/tool", "delete"))],
  ["an entry is another workspace's", "step_refused", (c) => c.add("countersign.resume", OPERATOR, { workspace: "wsp_other" })],
  ["a large call asks for one approval", "rule_ignored", (c) => c.submit({ amount: 2000 })],
  ["a call drops its rule's deadline", "rule_ignored", (c) => c.submit({ amount: 7 }, held({ rule: "Hurried", approvals: 1 }))],
  ["a call claims a rule that allows it", "rule_ignored", (c) => c.submit(undefined, held({ rule: "Tiny", approvals: 0 }))],
  ["the rules deny a call that they did not", "rule_ignored", (c) => c.add("decide.reject", POLICY, { ...c.submit(), comment: "No" })],
  ["a person approves what a rule denies", "rule_ignored", (c) => c.add("decide.approve", SAM, c.submit({ amount: 9999 }, held({ rule: "Huge", approvals: 1 })))],
  ["an edit lands on a rule that denies", "rule_ignored", (c) => c.add("decide.override", SAM, edit(c.submit(), "/args/amount", 9999))],
  ["an edit skips its second approver", "rule_ignored", (c) => {
    c.add("decide.override", SAM, edit(c.submit(), "/args/amount", 2000));
    c.add("countersign.resume", OPERATOR, {});
  }],
  ["an edit is put to a weaker quorum", "rule_ignored", (c) => {
    const call = c.submit();
    c.add("decide.override", SAM, edit(call, "/args/amount", 2000));
    const artefact = { tool: "transfer", args: { amount: 2000 }, tool_call_id: "c1" };
    c.add("review.request", SAM, { task_id: call.task_id, artefact, to: [], ...held({ rule: "Large", approvals: 2 }) });
  }],
  ["a method is unknown", "entry_malformed", (c) => c.add("constructor", SAM, {})],
  ["a decision names no call", "entry_malformed", (c) => c.add("decide.approve", SAM, {})],
  ["a patch has no path", "step_refused", (c) => c.add("decide.override", SAM, edit(c.submit(), undefined, 1))],
  ["a call is claimed before its approval", "step_refused", (c) => c.add("countersign.claim", AGENT, claim(c.submit()))],
  ["a call is claimed for other arguments", "step_refused", (c) => c.add("countersign.claim", AGENT, claim(approved(c), 900))],
  ["a call is claimed by someone else", "step_refused", (c) => c.add("countersign.claim", SAM, claim(approved(c)))],
  ["a call is claimed again after its run", "step_refused", (c) => {
    const call = approved(c);
    c.add("countersign.claim", AGENT, claim(call));
    c.add("countersign.outcome", AGENT, outcome(call, 100));
    c.add("countersign.claim", AGENT, claim(call));
  }],
  ["a run with other arguments is not flagged", "step_refused", (c) => {
    const call = approved(c);
    c.add("countersign.claim", AGENT, claim(call));
    c.add("countersign.outcome", AGENT, outcome(call, 50));
  }],
  ["someone with no relay key relays", "not_authorised", (c) => c.add("participant.join", SAM, { type: "human", relayed_by: AGENT })],
  ["a relay decides a call that is not its own", "not_authorised", (c) => {
    c.add("countersign.create_key", OPERATOR, { key_id: "k", participant: AGENT, relay: true });
    c.add("decide.approve", SAM, { ...c.submit(), relayed_by: AGENT });
  }],
])("replay names the entry in which %s", (_, code, forge) => {
  const chain = new Forger(RULES);
  forge(chain);
  expect(replay(chain).fault).toMatchObject({ code, seq: chain.entries.length - 1 });
});

test("a chain may not end on an edit that lacks its second approver", () => {
  const chain = new Forger(RULES);
  chain.add("decide.override", SAM, edit(chain.submit(), "/args/amount", 2000));
  expect(replay(chain).fault).toMatchObject({ code: "rule_ignored", seq: chain.entries.length });
});

test("a call keeps the rules of its own time, and a decision stands after its decider has left", () => {
  const chain = new Forger();
  const call = chain.submit({ amount: 9999 });
  chain.add("countersign.set_policy", OPERATOR, { rules: RULES });
  chain.add("decide.approve", SAM, call);
  chain.add("countersign.remove_member", OPERATOR, { participant: SAM });
  expect(replay(chain).fault).toBeUndefined();
});

test("a backlog too long to keep loose is still decided, once each", () => {
  const chain = new Forger();
  const calls = Array.from({ length: 2200 }, (_, amount) => chain.submit({ amount }));
  for (const call of calls.slice(1)) chain.add("decide.approve", SAM, call);
  const replayed = replay(chain);
  expect([replayed.fault, replayed.open.ids()]).toEqual([undefined, [calls[0].task_id]]);
  chain.add("decide.approve", KIM, calls[1]);
  expect(replay(chain).fault.seq).toBe(chain.entries.length - 1);
});
