import { z } from "zod";
import { sha256 } from "#sha256";
import { settleArtefact } from "@/lib/chap/canonical";
import type { Artefact, Call } from "@/lib/chap/envelope";
import { MAX_ENVELOPE_BYTES } from "@/lib/chap/limits";
import { encodeNumbers } from "@/lib/chap/numbers";
import type { Task } from "@/lib/chap/task";
import type { ToolDefinition } from "@/lib/db/schema";
import { jsonObject, jsonValue, label, list, MAX_EXPIRY_SECONDS, parseInput, scopeName } from "@/lib/input";
import { Allowance } from "@/lib/json/allowance";
import { parseJson } from "@/lib/json/parse";
import { describePath } from "@/lib/json/pointer";
import { isObject, type Json, type JsonObject, kindOf, memberOf, stringifyJson } from "@/lib/json/value";
import { concerning, Problem } from "@/lib/problem";

const MAX_CALLS = 1000;
/** Exact numbers take more room in the chain than in a request. This bounds how much more. */
const MAX_ENCODED_CHARACTERS = 16 * 1024 * 1024;

const toolCalls = list(
  z.object({ tool_name: label(256), tool_call_id: label(1024), args: jsonValue.optional() }),
  MAX_CALLS,
).nullish();

/** Pydantic AI's `DeferredToolRequests`, and our extras. */
export const requestInput = z.object({
  approvals: toolCalls,
  calls: toolCalls,
  metadata: jsonObject.nullish(),
  tools: jsonObject.nullish(),
  run_id: label(256).nullish(),
  conversation_id: label(256).nullish(),
  scope: scopeName.nullish(),
  expires_in: z.int().min(1).max(MAX_EXPIRY_SECONDS).nullish(),
  editable: z.boolean().nullish(),
});

const toolDefinition = z.object({ description: z.string().nullish(), parameters: jsonObject.nullish() });

export interface SubmittedCall {
  call: Call;
  artefact: Artefact;
  wants: Task["wants"];
}

export interface Submission
  extends Omit<z.output<typeof requestInput>, "approvals" | "calls" | "tools" | "metadata"> {
  calls: SubmittedCall[];
  tools: Record<string, ToolDefinition>;
  explanations: Record<string, string>;
  fingerprint: string;
}

export function parseSubmission(input: unknown): Submission {
  const { approvals, calls, tools, metadata, ...extras } = parseInput(requestInput, input);
  const sent = [
    ...(approvals ?? []).map((each) => ({ ...each, wants: "decision" as const })),
    ...(calls ?? []).map((each) => ({ ...each, wants: "result" as const })),
  ];
  if (sent.length === 0) throw new Problem("invalid_input", "A request needs a call in approvals or calls.");
  if (sent.length > MAX_CALLS)
    throw new Problem("invalid_input", `A request holds at most ${MAX_CALLS} calls.`);

  const ids = new Set<string>();
  const allowance = new Allowance();
  let spelling = "";
  const submitted = sent.map(({ tool_name, tool_call_id, args, wants }) =>
    concerningCall(tool_call_id, () => {
      if (ids.has(tool_call_id))
        throw new Problem("invalid_input", "Another call has the same tool_call_id.");
      ids.add(tool_call_id);
      const call = { tool: tool_name, args: readArgs(args, allowance), tool_call_id };
      const artefact = encodeNumbers(call);
      spelling += wants + settleArtefact(artefact);
      if (spelling.length > MAX_ENCODED_CHARACTERS) {
        throw new Problem("too_large", "With this call the request needs over 16 MiB in the chain.");
      }
      return { call, artefact, wants };
    }),
  );

  const toolNames = sent.map((each) => each.tool_name);
  return {
    ...extras,
    calls: submitted,
    tools: readMembers("tools", tools, toolNames, readTool),
    explanations: readMembers("metadata", metadata, ids, boundedJson),
    fingerprint: sha256(spelling),
  };
}

/** Reads the members that the calls refer to. The rest are dropped. */
function readMembers<T>(
  field: string,
  object: JsonObject | null | undefined,
  names: Iterable<string>,
  read: (value: Json) => T,
): Record<string, T> {
  const members = [...new Set(names)].flatMap((name) => {
    const value = memberOf(object ?? {}, name) ?? null;
    return value === null
      ? []
      : [[name, concerning(describePath([field, name]), () => read(value))] as const];
  });
  return Object.fromEntries(members);
}

function readTool(tool: Json): ToolDefinition {
  const { description, parameters } = parseInput(toolDefinition, tool);
  return { description, schemaJson: parameters ? boundedJson(parameters) : undefined };
}

/** A reviewer's page reads this whole, so it is held to the same size as the call itself. */
function boundedJson(value: Json): string {
  const text = stringifyJson(value);
  if (Buffer.byteLength(text) > MAX_ENVELOPE_BYTES)
    throw new Problem("too_large", "It is larger than 1 MiB.");
  return text;
}

export function concerningCall<T>(toolCallId: string, work: () => T): T {
  return concerning(`Call ${JSON.stringify(toolCallId)}`, work);
}

/** Models give arguments as an object or as its JSON text, and none at all as null or "". */
function readArgs(args: Json | undefined, allowance: Allowance): JsonObject {
  if (args === undefined || args === null || args === "") return {};
  const value = typeof args === "string" ? concerning("args", () => parseJson(args, allowance)) : args;
  if (isObject(value)) return value;
  throw new Problem("invalid_input", `args must be a JSON object, but is of type ${kindOf(value)}.`);
}
