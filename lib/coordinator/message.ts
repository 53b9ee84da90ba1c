import { z } from "zod";
import type { Method, Methods, Sender } from "@/lib/chap/envelope";
import type { Task } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { label } from "@/lib/input";
import type { JsonObject } from "@/lib/json/value";
import type { Draft, TaskAfter } from "@/lib/ledger/draft";
import { Problem } from "@/lib/problem";
import { checkId, visibleTask } from "@/lib/reviews/visibility";

/** An envelope whose sender is settled. Only the params that a handler reads from it are ever recorded. */
export interface Message {
  ctx: Context;
  params: JsonObject;
  from: string;
  /** Goes into every entry that a relay's message writes. */
  relayed: Omit<Sender, "from"> | undefined;
}

export const participantName = label(300);
export const onTask = z.object({ task_id: z.string() });

/** To CHAP's clients, null is a param that is not there. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** Adds an entry in the sender's name, marked if a relay vouches for it. */
export function appendFor<M extends Method>(
  { from, relayed }: Message,
  draft: Draft,
  method: M,
  params: Methods[M],
): TaskAfter<M> {
  return draft.append(method, from, { ...params, ...relayed });
}

/** Runs a command on a task that the key may see. One that came through the REST API is only cancelled here. */
export function changeTask<T>(
  { ctx: { ledger, actor }, from }: Message,
  id: string,
  command: (draft: Draft, task: Task) => T,
  { evenIfSubmitted = false } = {},
): Promise<T> {
  return ledger.write(actor, { tasks: [checkId(id, "review")], participants: [from] }, (draft) => {
    const task = visibleTask(actor, draft.task(id), "task");
    if (task.chap || evenIfSubmitted) return command(draft, task);
    throw new Problem("forbidden", "A submitted call can only be decided, abstained from or cancelled here.");
  });
}
