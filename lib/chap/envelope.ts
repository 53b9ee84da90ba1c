import type { Json, JsonObject } from "@/lib/json/value";
import type { Encoded } from "./numbers";
import type { Operation } from "./patch";
import type { Requirement } from "./quorum";

/** Speaks for the rules: their decisions, and deadlines. */
export const POLICY = "service:policy";
/** Whoever holds the operator key, or the link that sets up a new server. */
export const OPERATOR = "service:operator";

export const PROFILES = ["core/1.0", "review/1.0", "control/1.0"];

export const PERSON_ROLES = ["reviewer", "auditor", "admin"] as const;
export type PersonRole = (typeof PERSON_ROLES)[number];
export type Role = PersonRole | "agent";

/** A tool call. It gains `result` when a person answers it. */
export type Call = { tool: string; args: JsonObject; tool_call_id: string; result?: Json };
export type Artefact = Encoded<Call>;

type NewTask = {
  assignee: string;
  kind: string;
  input: Json;
  review_required?: boolean;
  idempotency_key?: string;
  /** Absent from a task that was made through `/chap`. */
  countersign?: { request_id: string; editable: boolean; wants: "decision" | "result" };
};

/** Whom a review goes to, and what the rules ask of it. */
export type Terms = {
  to: string[];
  rule?: string;
  deadline?: string;
  countersign?: { requirements: Requirement[] };
};

type Verdict = {
  task_id: string;
  approved_artefact_digest: string;
  tags?: string[];
};

export const OUTCOMES = ["succeeded", "failed"] as const;

/** Each method that we write, with its own params. `countersign.*` covers what CHAP has no method for. */
export interface Methods {
  "workspace.create": { profiles: string[] };
  "participant.join": { type: string; display_name?: string };
  "participant.leave": Record<never, never>;
  "task.create": NewTask;
  "task.update": { task_id: string; state: string; progress_note?: string };
  /** It has terms where the task requires a review, which it then opens. */
  "task.complete": { task_id: string; output: Json } & Partial<Terms>;
  "review.request": { task_id: string; artefact: Json; comment?: string } & Terms;
  "decide.approve": Verdict & { comment?: string };
  "decide.reject": Verdict & { comment?: string; request_revision?: boolean };
  "decide.override": Verdict & { diff: Operation[]; rationale: string; intent_preserved?: boolean };
  "abstain.declare": { task_id: string; reason: string };
  "escalate.raise": { task_id: string; original_task_id: string; new_task: JsonObject; reason?: string };
  "control.cancel": { task_id: string; reason?: string };
  /** The task that an escalation yields. It has an entry of its own, so that each entry is about one task. */
  "countersign.create_successor": NewTask & { supersedes: string };
  "countersign.claim": { task_id: string; claimant: string; args_digest: string };
  "countersign.outcome": Encoded<{
    task_id: string;
    status: (typeof OUTCOMES)[number];
    args: JsonObject;
    result?: Json;
    /** Whether `args` are other than those that were approved. */
    differs: boolean;
  }>;
  "countersign.refused": { task_id: string; attempted: string; reason: string };
  "countersign.set_role": { participant: string; role: Role };
  "countersign.remove_member": { participant: string };
  "countersign.accept_invitation": Record<never, never>;
  "countersign.create_key": { key_id: string; participant: string; relay?: boolean };
  "countersign.revoke_key": { key_id: string; participant: string };
  "countersign.set_policy": Encoded<{ rules: Json[] }>;
  "countersign.stop": { reason: string };
  "countersign.resume": Record<never, never>;
  /** `memory` is its id, as an agent is given it. Its words stay off the chain. */
  "countersign.share_memory": { memory: string; shared: boolean };
  "countersign.retire_memory": { memory: string; retired: boolean };
  /** `abandoned` is the last checkpoint signed, which the chain no longer extends. */
  "countersign.clear_alarm": { reason: string; alarm: string; abandoned: string | null };
}

export type Method = keyof Methods;

/** On a record of what was done elsewhere, `relayed_by` is who vouches for it. */
export type Sender = { from: string; relayed_by?: string };

export type Envelope<M extends Method = Method> = {
  [Each in M]: {
    jsonrpc: "2.0";
    id: string;
    method: Each;
    params: Methods[Each] & Sender & { workspace: string; ts: string };
  };
}[M];

export type Params<M extends Method> = Envelope<M>["params"];

export function personFor(email: string): string {
  return `human:${email}`;
}

/** A participant without its kind: `human:sam@example.org` is `sam@example.org`. */
export function nameOf(participant: string): string {
  return participant.slice(participant.indexOf(":") + 1);
}
