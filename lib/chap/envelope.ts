import type { Json, JsonObject } from "@/lib/json/value";
import type { Encoded } from "./numbers";
import type { Operation } from "./patch";
import type { Requirement } from "./quorum";

/** Speaks for the rules: their decisions, and deadlines. */
export const POLICY = "service:policy";
/** Whoever holds the operator key, or the link that sets up a new server. */
export const OPERATOR = "service:operator";

export const PERSON_ROLES = ["reviewer", "auditor", "admin"] as const;
export type PersonRole = (typeof PERSON_ROLES)[number];
export type Role = PersonRole | "agent";

/** A tool call. It gains `result` when a person answers it. */
export type Call = { tool: string; args: JsonObject; tool_call_id: string; result?: Json };
export type Artefact = Encoded<Call>;

interface Verdict {
  task_id: string;
  approved_artefact_digest: string;
  tags?: string[];
}

/** Each method that we write, with its own params. `countersign.*` covers what CHAP has no method for. */
export interface Methods {
  "workspace.create": { profiles: string[] };
  "participant.join": { type: "human" | "agent" | "service"; display_name?: string };
  "task.create": {
    assignee: string;
    kind: string;
    input: Artefact;
    countersign: { request_id: string; editable: boolean; wants: "decision" | "result" };
  };
  "task.complete": { task_id: string; output: Artefact };
  "review.request": {
    task_id: string;
    artefact: Artefact;
    to: string[];
    rule?: string;
    deadline?: string;
    comment?: string;
    countersign?: { requirements: Requirement[] };
  };
  "decide.approve": Verdict & { comment?: string };
  "decide.reject": Verdict & { comment: string };
  "decide.override": Verdict & { diff: Operation[]; rationale: string; intent_preserved: boolean };
  "abstain.declare": { task_id: string; reason: string };
  "control.cancel": { task_id: string; reason: "expired" | "withdrawn" };
  "countersign.refused": { task_id: string; attempted: string; reason: string };
  "countersign.set_role": { participant: string; role: Role };
  "countersign.remove_member": { participant: string };
  "countersign.accept_invitation": Record<never, never>;
  "countersign.create_key": { key_id: string; participant: string };
  "countersign.revoke_key": { key_id: string; participant: string };
  "countersign.set_policy": Encoded<{ rules: Json[] }>;
  "countersign.stop": { reason: string };
  "countersign.resume": Record<never, never>;
  /** `abandoned` is the last checkpoint signed, which the chain no longer extends. */
  "countersign.clear_alarm": { reason: string; alarm: string; abandoned: string | null };
}

export type Method = keyof Methods;

export type Envelope<M extends Method = Method> = {
  [Each in M]: {
    jsonrpc: "2.0";
    id: string;
    method: Each;
    params: Methods[Each] & { workspace: string; from: string; ts: string };
  };
}[M];

export function personFor(email: string): string {
  return `human:${email}`;
}

/** A participant without its kind: `human:sam@example.org` is `sam@example.org`. */
export function nameOf(participant: string): string {
  return participant.slice(participant.indexOf(":") + 1);
}
