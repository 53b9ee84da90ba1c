import { requirePermission } from "@/lib/access/permissions";
import type { Task } from "@/lib/chap/task";
import { checkVote, whyNotDecider } from "@/lib/chap/votes";
import type { Context } from "@/lib/context";
import type { Draft } from "@/lib/ledger/draft";
import { isProblem, Problem } from "@/lib/problem";
import { checkId, visibleTask } from "./visibility";

/** Runs a command for someone who has a say in the review. Anyone else's attempt goes on the chain. */
export async function asDecider(
  { ledger, actor }: Context,
  { id, attempted, participants }: { id: string; attempted: string; participants?: string[] },
  command: (draft: Draft, task: Task) => Task,
): Promise<Task> {
  requirePermission(actor.role, "readCalls");
  const outcome = await ledger.write(actor, { tasks: [checkId(id, "review")], participants }, (draft) => {
    const task = visibleTask(actor, draft.task(id));
    const reason = whyNotDecider(task, actor.participant, draft.roleOf(actor.participant));
    if (!reason) return command(draft, task);
    draft.append("countersign.refused", actor.participant, { task_id: id, attempted, reason });
    // Returned, not thrown: a throw would take the entry back.
    return new Problem("forbidden", reason);
  });
  if (isProblem(outcome)) throw outcome;
  return outcome;
}

/** Refuses unless `participant` may vote at the draft's moment, on the artefact that `digest` names. */
export function checkMayVote(draft: Draft, task: Task, participant: string, digest: string): void {
  checkVote(task, { participant, digest }, { arrived: draft.now, senderRole: draft.roleOf(participant) });
}
