// A workspace with a year of history, made through the real operations with a clock that runs fast.
import { background, type Correction } from "@/bench/recall/background";
import { addMember } from "@/lib/access/add-member";
import { operatorIn } from "@/lib/access/authenticate";
import { createWorkspace } from "@/lib/access/create-workspace";
import { createKey } from "@/lib/access/keys";
import { personFor, type Role } from "@/lib/chap/envelope";
import type { Context, Services } from "@/lib/context";
import { Ledger } from "@/lib/ledger/ledger";
import { readHead } from "@/lib/ledger/read";
import { setPolicy } from "@/lib/policy/set-policy";
import { decideReview } from "@/lib/reviews/decide-review";
import { claimCall, reportOutcome } from "@/lib/reviews/run-call";
import { submitRequest } from "@/lib/reviews/submit-request";
import type { ReviewView } from "@/lib/reviews/views";

export const SEEDED = "wsp_seeded";
export const PEOPLE = ["sam", "kim", "lee", "noor", "ola"].map((name) => `${name}@example.org`);
const AGENTS = ["billing", "support", "data", "ops", "sales", "hr", "travel"].map((name) => `agent:${name}`);
const YEAR_MS = 365 * 24 * 3600_000;
/** Calls are made this many at a time. */
const WAVE = 250;

export interface Size {
  entries: number;
  pending: number;
}

/** Of the decided calls, seven in ten are approved and the rest corrected. A fifth of the approved are run. */
export async function seed(services: Services, { entries, pending }: Size, password: string): Promise<void> {
  const began = Date.now() - YEAR_MS;
  let now = began;
  const past = { ...services, ledger: new Ledger(services.db, services.changes, () => new Date(now)) };
  const acting = (participant: string, role: Role): Context => ({
    ...past,
    actor: { workspace: SEEDED, participant, role, credential: "seed" },
  });

  const operator = { ...past, actor: operatorIn(SEEDED) };
  await createWorkspace(operator, { id: SEEDED });
  for (const email of PEOPLE) await addMember(operator, { email, name: email, role: "admin", password });
  for (const participant of AGENTS) await createKey(operator, { participant });
  await setPolicy(operator, { rules: [{ name: "Shell", tool: "*shell*", action: "review", risk: "high" }] });

  const corrections = background(entries, 1);
  let made = 0;
  const submit = async (): Promise<[ReviewView, Correction, number]> => {
    const [correction, turn] = [corrections.next().value as Correction, made++];
    const approvals = [{ tool_name: correction.tool, args: correction.args, tool_call_id: "c1" }];
    const agent = acting(AGENTS[turn % AGENTS.length] as string, "agent");
    const { request } = await submitRequest(agent, { approvals, run_id: `run-${turn}` }, `key-${turn}`);
    return [request.reviews[0] as ReviewView, correction, turn];
  };
  const settle = async ([{ id, digest, agent, args }, { edited, rationale, tags }, turn]: [
    ReviewView,
    Correction,
    number,
  ]) => {
    const person = acting(personFor(PEOPLE[(turn % 11) % PEOPLE.length] as string), "admin");
    const correction = {
      decision: edited ? "edit" : "deny",
      rationale,
      tags,
      ...(edited && { args: edited }),
    };
    await decideReview(person, id, { digest, ...(turn % 10 < 3 ? correction : { decision: "approve" }) });
    if (turn % 10 < 3 || turn % 50 >= 10) return;
    await claimCall(acting(agent, "agent"), id, { claimant: "seed" });
    await reportOutcome(acting(agent, "agent"), id, { status: "succeeded", args });
  };
  const wave = (size: number) => Promise.all(Array.from({ length: Math.min(size, WAVE) }, submit));

  const history = entries - 3 * pending;
  for (let length = 0; length < history; length = (await readHead(services.db, SEEDED)).length) {
    now = began + (YEAR_MS - 24 * 3600_000) * (length / history);
    const submitted = await wave(WAVE);
    now += 1000 * 2 ** ((made / WAVE) % 12);
    await Promise.all(submitted.map(settle));
  }
  for (let left = pending; left > 0; left -= WAVE) {
    now = Date.now() - (12 * 3600_000 * left) / pending;
    await wave(left);
  }
  await services.signer.seal(SEEDED);
}
