import { z } from "zod";
import { jsonObject, jsonValue, label, parseInput, prose } from "@/lib/input";
import { Problem } from "@/lib/problem";
import { findReview } from "@/lib/reviews/get-review";
import { isPresent } from "./attendance";
import { appendFor, changeTask, type Message, onTask, optional, participantName } from "./message";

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
  const { ctx, params, relayed } = message;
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
    const { id } = appendFor(message, draft, "task.create", task);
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

const progress = onTask.extend({ state: z.string(), progress_note: prose });
const cancellation = onTask.extend({ reason: prose });

export async function updateTask(message: Message): Promise<object> {
  const update = parseInput(progress, message.params);
  const { state } = await changeTask(message, update.task_id, (draft) =>
    appendFor(message, draft, "task.update", update),
  );
  return { state };
}

export async function cancel(message: Message): Promise<object> {
  const cancelling = parseInput(cancellation, message.params);
  const { state } = await changeTask(
    message,
    cancelling.task_id,
    (draft) => appendFor(message, draft, "control.cancel", cancelling),
    { evenIfSubmitted: true },
  );
  return { state };
}

const escalation = z.object({ original_task_id: z.string(), new_task: jsonObject, reason: prose });
const successor = z.object({ kind: optional(label(256)), input: optional(jsonValue) });

export async function escalate(message: Message): Promise<object> {
  const raised = parseInput(escalation, message.params);
  const { original_task_id: task_id, new_task } = raised;
  const { kind, input = {} } = parseInput(successor, new_task);
  const assignee = await assigneeIn(message, new_task.assignee);

  const next = await changeTask(message, task_id, (draft) => {
    const { chap, artefact } = appendFor(message, draft, "escalate.raise", { ...raised, task_id });
    return appendFor(message, draft, "countersign.create_successor", {
      supersedes: task_id,
      assignee,
      kind: kind ?? chap?.kind ?? artefact.tool,
      input,
      review_required: chap?.reviewRequired,
    });
  });
  return { new_task_id: next.id, escalated_from: task_id };
}
