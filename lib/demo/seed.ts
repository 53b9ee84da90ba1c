import { addMember } from "@/lib/access/add-member";
import { operatorIn } from "@/lib/access/authenticate";
import { createWorkspace } from "@/lib/access/create-workspace";
import { createKey } from "@/lib/access/keys";
import { newId } from "@/lib/access/tokens";
import { personFor, type Role } from "@/lib/chap/envelope";
import type { Context, Services } from "@/lib/context";
import { DEFAULT_SCOPE } from "@/lib/db/memories";
import { stringifyJson } from "@/lib/json/value";
import { Ledger } from "@/lib/ledger/ledger";
import { captureSource } from "@/lib/memory/capture";
import { remember } from "@/lib/memory/remember";
import { setPolicy } from "@/lib/policy/set-policy";
import { decideReview } from "@/lib/reviews/decide-review";
import { getReview } from "@/lib/reviews/get-review";
import { claimCall, reportOutcome } from "@/lib/reviews/run-call";
import { submitRequest } from "@/lib/reviews/submit-request";
import type { ReviewView } from "@/lib/reviews/views";
import { anyCall, type Dice, openingCalls, type ScriptedCall, shell, TOOLS } from "./calls";

/** New each time: a browser that remembers the last demo's chain would rightly refuse another under its name. */
const WORKSPACE = `wsp_demo_${Date.now().toString(36).slice(-5)}`;
const DAY_MS = 24 * 3600_000;
const HISTORY_DAYS = 28;

export const DEMO_EMAIL = "you@example.org";
export const COLLEAGUES = ["sam@example.org", "kim@example.org"] as const;

const RULES = [
  {
    name: "Large transfers",
    tool: "transfer",
    when: [{ path: "/amount", op: "gt", value: 1000 }],
    action: "review",
    approvals: 2,
    risk: "high",
  },
  {
    name: "Analytics is read-only",
    tool: "run_sql",
    when: [{ path: "/database", op: "eq", value: "analytics" }],
    action: "allow",
  },
  { name: "Production changes", tool: "run_*", action: "review", risk: "medium", expires_in: 3600 },
];

export function actingAs(services: Services, participant: string, role: Role): Context {
  return { ...services, actor: { workspace: WORKSPACE, participant, role, credential: "demo" } };
}

async function submit(
  services: Services,
  { agent, tool, args, reason }: ScriptedCall,
  run_id?: string,
): Promise<ReviewView[]> {
  const { request } = await submitRequest(actingAs(services, `agent:${agent}`, "agent"), {
    approvals: [{ tool_name: tool, args, tool_call_id: "call_1" }],
    metadata: { call_1: { reason } },
    tools: TOOLS,
    run_id,
  });
  return request.reviews;
}

/** As an agent with capture on would. */
export async function captureAndSubmit(services: Services, call: ScriptedCall): Promise<void> {
  const [ctx, run_id] = [actingAs(services, `agent:${call.agent}`, "agent"), newId("run")];
  const { prompt, ...toolResult } = call.run ?? {};
  const events = prompt ? { user_prompt: { text: prompt }, tool_result: toolResult } : {};
  for (const [event, payload] of Object.entries(events)) {
    const content = stringifyJson({ event, payload });
    await captureSource(ctx, {
      scope_id: DEFAULT_SCOPE,
      source_id: `${run_id}:${event}`,
      content,
      metadata: { run_id },
    });
  }
  await submit(services, call, run_id);
}

/** As the call's agent would, though nothing is really run. */
export async function runIfApproved(services: Services, id: string): Promise<void> {
  const { status, agent, args, run } = await getReview(
    actingAs(services, personFor(DEMO_EMAIL), "admin"),
    id,
  );
  if (run || (status !== "approved" && status !== "edited")) return;
  const runner = actingAs(services, agent, "agent");
  await claimCall(runner, id, { claimant: "demo" });
  await reportOutcome(runner, id, { status: "succeeded", args });
}

/** Makes the demo's workspace through the real operations, with a clock that starts some weeks ago. */
export async function seedDemo(services: Services, password: string): Promise<void> {
  let now = Date.now() - HISTORY_DAYS * DAY_MS;
  const past = { ...services, ledger: new Ledger(services.db, services.changes, () => new Date(now)) };
  const operator = { ...past, actor: operatorIn(WORKSPACE) };
  const roll = seededDice();

  await createWorkspace(operator, { id: WORKSPACE });
  await addMember(operator, { email: DEMO_EMAIL, name: "You", role: "admin", password });
  await addMember(operator, { email: COLLEAGUES[0], name: "Sam Okafor", role: "reviewer", password });
  await addMember(operator, { email: COLLEAGUES[1], name: "Kim Larsen", role: "reviewer", password });
  for (const agent of ["billing", "support", "data", "ops"])
    await createKey(operator, { participant: `agent:${agent}` });
  await setPolicy(operator, { rules: RULES });

  const play = async (call: ScriptedCall): Promise<void> => {
    const [submitted] = await submit(past, call);
    for (const email of roll(2) ? COLLEAGUES : COLLEAGUES.toReversed()) {
      const reviewer = actingAs(past, personFor(email), "reviewer");
      const review = await getReview(reviewer, submitted?.id ?? "");
      if (review.status !== "pending") break;
      now += (20 + roll(600)) * 1000;
      const correction = review.approvers.length === 0 ? call.correction : undefined;
      const decision = !correction ? "approve" : correction.args ? "edit" : "deny";
      await decideReview(reviewer, review.id, { decision, digest: review.digest, ...correction });
    }
    await runIfApproved(past, submitted?.id ?? "");
  };

  await play(shell(roll, 0));
  for (; now < Date.now() - 3600_000; now += (10 + roll(200)) * 60_000) await play(anyCall(roll));

  for (const call of openingCalls(roll)) await captureAndSubmit(services, call);
  const text = "Globex sends each invoice twice, by post and by email. Check the reference before paying.";
  await remember(actingAs(services, "agent:billing", "agent"), { scope_id: DEFAULT_SCOPE, text });
}

/** Park and Miller's generator: the same history every time. */
function seededDice(): Dice {
  let state = 2027;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}
