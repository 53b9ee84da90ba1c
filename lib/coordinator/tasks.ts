import { z } from "zod";
import { jsonObject, jsonValue, label, parseInput, prose } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { findReview } from "@/lib/reviews/get-review";
import { isPresent } from "./attendance";
import { changeTask, type Message, onTask, optional, participantName } from "./message";

const creation = z.object({
  kind: label(256),
  input: jsonValue,
  review_required: optional(z.boolean()),
  idempotency_key: optional(label(256)),
  deadline: optional(z.string()),
  mode: optional(z.string()),
  routing_hints: optional(jsonObject),
});

export async function createTask(message: Message): Promise<object> {
  const { ctx, params, from, relayed } = message;
  const { workspace, participant: agent } = ctx.actor;
  const task = {
    ...parseInput(creation, params),
    assignee: await assigneeIn(message, params.assignee ?? params.to),
  };
  // No header can hold a line break, so these keys never meet those of the REST API.
  const key = task.idempotency_key && `${relayed ? "relay" : "chap"}\n${task.idempotency_key}`;

  const { id, known } = await ctx.ledger.write(ctx.actor, { idempotencyKeys: key ? [key] : [] }, (draft) => {
    const first = key && draft.knownRequest(agent, key);
    if (first) return { id: first.id, known: true };
    const { id } = draft.append("task.create", from, { ...task, ...relayed });
    if (key)
      draft.addRequest({
        id,
        workspace,
        agent,
        idempotencyKey: key,
        fingerprint: "",
        tools: {},
        explanations: {},
      });
    return { id, known: false };
  });
  return { task_id: id, state: known ? (await findReview(ctx, id)).state : "created" };
}

async function assigneeIn({ ctx, from }: Message, named: unknown): Promise<string> {
  const assignee = participantName.safeParse(named).data;
  if (assignee && (assignee === from || (await isPresent(ctx, assignee)))) return assignee;
  throw new Problem("invalid_input", "The assignee is not in the workspace.");
}

export async function updateTask(message: Message): Promise<object> {
  const update = parseInput(onTask.extend({ state: z.string(), progress_note: prose }), message.params);
  const { state } = await changeTask(message, update.task_id, (draft) =>
    draft.append("task.update", message.from, { ...update, ...message.relayed }),
  );
  return { state };
}

export async function cancel(message: Message): Promise<object> {
  const cancelling = { ...parseInput(onTask.extend({ reason: prose }), message.params), ...message.relayed };
  const { state } = await changeTask(
    message,
    cancelling.task_id,
    (draft) => draft.append("control.cancel", message.from, cancelling),
    { evenIfSubmitted: true },
  );
  return { state };
}

const escalation = z.object({ original_task_id: z.string(), new_task: jsonObject, reason: prose });
const successor = z.object({ kind: optional(label(256)), input: optional(jsonValue) });

export async function escalate(message: Message): Promise<object> {
  const { from, relayed } = message;
  const raised = parseInput(escalation, message.params);
  const { original_task_id: task_id, new_task } = raised;
  const { kind, input = {} } = parseInput(successor, new_task);
  const assignee = await assigneeIn(message, new_task.assignee);

  const next = await changeTask(message, task_id, (draft) => {
    const { chap, artefact } = draft.append("escalate.raise", from, { ...raised, task_id, ...relayed });
    return draft.append("countersign.create_successor", from, {
      supersedes: task_id,
      assignee,
      kind: kind ?? chap?.kind ?? artefact.tool,
      input,
      review_required: chap?.reviewRequired,
      ...relayed,
    });
  });
  return { new_task_id: next.id, escalated_from: task_id };
}
