import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { canonicalizeWithinLimits } from "@/lib/chap/canonical";
import { OPERATOR, POLICY } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { asProblem } from "@/lib/log";
import { Problem } from "@/lib/problem";
import { isPresent, join, leave } from "./attendance";
import { readAudit, verifyAudit } from "./audit";
import { abstain, approve, override, reject } from "./decide";
import { CODES, errorFor, type RpcError } from "./errors";
import { withExactNumbers } from "./exact-numbers";
import { type Message, participantName } from "./message";
import { completeTask, requestReview } from "./review";
import { cancel, createTask, escalate, updateTask } from "./tasks";
import { createWorkspace, describeWorkspace, setProfiles } from "./workspace";

type Handler = (message: Message) => Promise<unknown>;

/** These need no `from`. The key says who is asking. */
const UNSIGNED: Record<string, Handler> = {
  "workspace.create": createWorkspace,
  "workspace.describe": describeWorkspace,
  "audit.read": readAudit,
  "audit.verify_chain": verifyAudit,
};

const ATTENDANCE: Record<string, Handler> = { "participant.join": join, "participant.leave": leave };

const FOR_MEMBERS: Record<string, Handler> = {
  "workspace.set_profiles": setProfiles,
  "task.create": createTask,
  "task.update": updateTask,
  "task.complete": completeTask,
  "review.request": requestReview,
  "decide.approve": approve,
  "decide.reject": reject,
  "decide.override": override,
  "abstain.declare": abstain,
  "escalate.raise": escalate,
  "control.cancel": cancel,
};

const HANDLERS = new Map(Object.entries({ ...UNSIGNED, ...ATTENDANCE, ...FOR_MEMBERS }));
const request = z.object({ jsonrpc: z.literal("2.0"), method: z.string().min(1) });

export type RpcResponse = { jsonrpc: "2.0"; id: Json } & ({ result: unknown } | { error: RpcError });

/** Answers one CHAP envelope. With `exactNumbers`, a call may hold numbers that canonical JSON cannot. */
export async function dispatch(
  ctx: Context,
  envelope: Json,
  { exactNumbers = false } = {},
): Promise<RpcResponse> {
  const { id = null, params = null } = isObject(envelope) ? envelope : {};
  const refuse = (code: number, message: string): RpcResponse => ({
    jsonrpc: "2.0",
    id,
    error: { code, message },
  });
  const method = request.safeParse(envelope).data?.method;
  if (!method) return refuse(CODES.request, "This is not a JSON-RPC 2.0 request.");
  if (params !== null && !isObject(params)) return refuse(CODES.params, "params must be an object.");
  const handler = HANDLERS.get(method);
  if (!handler) return refuse(CODES.method, `Unknown method: ${method.slice(0, 100)}`);

  try {
    const given = exactNumbers ? await withExactNumbers(ctx, params ?? {}) : (params ?? {});
    canonicalizeWithinLimits({ params: given });
    return { jsonrpc: "2.0", id, result: await handler(await admit(ctx, method, given)) };
  } catch (error) {
    return { jsonrpc: "2.0", id, error: errorFor(method, asProblem(error)) };
  }
}

/** Settles who is speaking. An ordinary key speaks only as its holder, and a relay for anyone who has joined. */
async function admit(ctx: Context, method: string, params: JsonObject): Promise<Message> {
  const { workspace, participant, relay, role } = ctx.actor;
  requirePermission(role, "readCalls");
  if (params.workspace !== workspace) {
    const code = method === "workspace.create" ? "forbidden" : "not_found";
    throw new Problem(code, `Unknown workspace: this key is for ${workspace}.`);
  }
  if (params.from === undefined && !Object.hasOwn(UNSIGNED, method))
    throw new Problem("invalid_input", "Missing field: from");

  const from = participantName.safeParse(params.from ?? participant).data;
  if (!from || (relay ? from === POLICY || from === OPERATOR : from !== participant)) {
    throw new Problem(
      "forbidden",
      relay ? "A relay cannot speak as that." : `This key speaks only as ${participant}.`,
    );
  }
  if (Object.hasOwn(FOR_MEMBERS, method) && !(await isPresent(ctx, from))) {
    throw new Problem("forbidden", `Not a workspace member: ${from}`);
  }
  return { ctx, params, from, relayed: relay ? { relayed_by: participant } : undefined };
}
