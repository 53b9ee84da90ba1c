import { beforeAll, describe, expect, test } from "vitest";
import { findPostgresBinDir } from "@/scripts/programs.js";
import { check } from "./check";
import { embeddedRig, replicasRig } from "./rigs";
import { runFaults } from "./run";

const SEED = 1;

// Concurrent, since they spend much of their time waiting.
describe.concurrent.each([
  ["the embedded database", embeddedRig],
  // A shorter limit, so that the faults that end in it end sooner.
  ...(findPostgresBinDir() ? [["two replicas", () => replicasRig({ query_timeout: "3" })]] : []),
])("after each kind of fault on %s", (_, startRig) => {
  let [rig, evidence] = [];
  beforeAll(async () => {
    rig = await startRig();
    ({ evidence } = await runFaults(rig, SEED).finally(rig.remove));
  }, 300_000);

  test("what was acknowledged is there once, the chain verifies, and only approved calls ran", () => {
    expect(check(evidence)).toEqual([]);
    expect(evidence.runs.length).toBeGreaterThan(0);
  });

  test("SIGTERM has ended its server within 5 seconds", () => {
    expect(rig.drainsMs).toEqual([expect.toSatisfy((ms) => ms < 5000)]);
  });

  const without = (e, matches) => (e.chain = e.chain.filter((envelope) => !matches(envelope)));
  const find = (e, method) =>
    e.chain.find((envelope) => envelope.method === method && isPayment(e, envelope));
  const isPayment = (e, { params }) => e.decisions.some(({ review }) => review === params.task_id);
  const denied = (e) => e.calls.findIndex(({ end }) => end === "denied");

  test.each([
    ["on the chain 0 times", (e) => without(e, ({ params }) => params.output?.args.ref === 0)],
    ["on the chain 2 times", (e) => e.chain.push(find(e, "task.complete"))],
    ["as another review", (e) => (e.calls[0].review = "tsk_lost")],
    ["never ended", (e) => delete e.calls[0].end],
    ["has 0 decisions", (e) => without(e, ({ method }) => method.startsWith("decide."))],
    ["does not stand alone", (e) => (e.decisions[0].by = "human:else@example.org")],
    ["does not stand alone", (e) => e.decisions.push(e.decisions[0])],
    ["although it was denied", (e) => e.runs.push({ ...e.runs[0], ref: denied(e) })],
    ["ran 2 times", (e) => e.runs.push(e.runs[0])],
    ["before anyone approved", (e) => (e.runs[0].sanctioned = false)],
    ["arguments that were not approved", (e) => e.runs[0].amount++],
    ["has 0 claims", (e) => without(e, ({ method }) => method === "countersign.claim")],
    ["does not verify", (e) => e.verdicts.push({ ok: false })],
  ])("the check would have said: %s", (words, spoil) => {
    const spoilt = structuredClone(evidence);
    spoil(spoilt);
    expect(check(spoilt)).toContainEqual(expect.stringContaining(words));
  });
});
