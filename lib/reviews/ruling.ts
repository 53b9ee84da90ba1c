import { type Methods, POLICY } from "@/lib/chap/envelope";
import type { Ruling } from "@/lib/chap/policy";
import type { Task } from "@/lib/chap/task";
import type { Draft } from "@/lib/ledger/draft";
import { ruleNames } from "./review-request";

/** What the entry that opens a review records of the ruling. The default goes without saying. */
export function recordOf({ requirements }: Ruling): Methods["review.request"]["countersign"] {
  return requirements.some((requirement) => requirement.rule) ? { requirements } : undefined;
}

/** Has the rules decide a review that has just opened, unless they leave it to people. */
export function decideByRule(draft: Draft, task: Task, { action, requirements }: Ruling): Task {
  if (action === "review") return task;
  return draft.append(action === "allow" ? "decide.approve" : "decide.reject", POLICY, {
    task_id: task.id,
    approved_artefact_digest: task.digest,
    comment: `${action === "allow" ? "Allowed" : "Denied"} by the rule ${ruleNames(requirements)}.`,
  });
}
