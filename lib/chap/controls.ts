import type { Call, Envelope } from "./envelope";
import { decodeNumbers } from "./numbers";
import { judge, type Rule, type Ruling } from "./policy";
import { DEFAULT_REQUIREMENT, type Requirement } from "./quorum";
import type { Task } from "./task";

/** What a workspace's admins have set. Live writes and replay both follow it through these functions. */
export interface Controls {
  rules: Rule[];
  stop: { by: string; at: string; reason: string } | null;
}

/** What an envelope changes about them, if anything. */
export function controlsFrom({ method, params }: Envelope): Partial<Controls> | undefined {
  switch (method) {
    case "countersign.set_policy":
      return { rules: decodeNumbers(params).rules as Rule[] };
    case "countersign.stop":
      return { stop: { by: params.from, at: params.ts, reason: params.reason } };
    case "countersign.resume":
      return { stop: null };
    default:
      return undefined;
  }
}

/** No rule can release a call that only a person can settle, nor anything while releases are stopped. */
export function judgeSubmission(controls: Controls, agent: string, call: Call, needsPerson: boolean): Ruling {
  const ruling = judge(controls.rules, agent, call);
  const held = ruling.action === "allow" && (needsPerson || controls.stop);
  return held ? { action: "review", requirements: [DEFAULT_REQUIREMENT] } : ruling;
}

/** What the ruling on a changed call asks for, beyond what the call is already held to. */
export function addedRequirements(task: Task, ruling: Ruling): Requirement[] {
  const known = new Set(task.requirements.map(spell));
  if (task.requirements.some((each) => each.asked)) known.add(spell(DEFAULT_REQUIREMENT));
  return ruling.requirements.filter((each) => each.approvals > 0 && !known.has(spell(each)));
}

/** The same for equal requirements, whatever the order of their members. */
export function spell({ rule, approvals, reviewers, risk, uncertain, asked }: Requirement): string {
  return JSON.stringify([rule, approvals, reviewers, risk, uncertain, asked]);
}
