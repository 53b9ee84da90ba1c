// CHAP reviews artefacts of any shape. Rules and screens know only calls, so each is shown as one.
import { isObject, type Json, type JsonObject, jsonEquals } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import type { Artefact } from "./envelope";
import { decodeNumbers, encodeNumbers } from "./numbers";
import type { Task } from "./task";

const CALL_MEMBERS = ["tool", "args", "tool_call_id", "numbers"];

/** What a task's digests and patches are about. */
export function contentOf(task: Task): Json {
  return task.chap ? task.chap.content : task.artefact;
}

export function withContent(task: Task, content: Json): Task {
  if (!task.chap) return { ...task, artefact: content as Artefact };
  return { ...task, artefact: showAsCall(task.chap.kind, content), chap: { ...task.chap, content } };
}

/** Nothing is left out: content that is more than a call becomes the arguments, whole. */
export function showAsCall(kind: string, content: Json): Artefact {
  if (isCall(content)) return { ...content, tool_call_id: content.tool_call_id ?? "" };
  const tool = namesTool(content) ? content.tool : kind;
  return { tool, args: isObject(content) ? content : { value: content }, tool_call_id: "" };
}

/** The other way: the content that would be shown as this changed call. */
export function contentShownAs(task: Task, artefact: Artefact): Json {
  if (!task.chap) return artefact;
  const { content } = task.chap;
  const { args, numbers } = artefact;
  if (isCall(content)) {
    const { numbers: _old, ...call } = content;
    return { ...call, args, ...(numbers && { numbers }) };
  }
  if (numbers)
    throw new Problem("invalid_input", "This artefact holds only integers. Put the number in quotes.");
  if (isObject(content)) return args;
  if (args.value !== undefined && Object.keys(args).length === 1) return args.value;
  throw new Problem("invalid_input", 'This artefact is one value, so "value" must stay its only member.');
}

type Named = JsonObject & { tool: string; args: JsonObject };

function namesTool(content: Json): content is Named {
  if (!isObject(content) || !isObject(content.args) || typeof content.tool !== "string") return false;
  return /^[^\0]{1,256}$/.test(content.tool);
}

export function isCall(
  content: Json,
): content is Named & { tool_call_id?: string | null; numbers?: string[] } {
  return (
    namesTool(content) &&
    Object.keys(content).every((key) => CALL_MEMBERS.includes(key)) &&
    typeof (content.tool_call_id ?? "") === "string" &&
    hasTrueNumbers(content)
  );
}

/** Whether `numbers`, if it is there, is just what we would have written. */
function hasTrueNumbers({ args, numbers }: Named): boolean {
  if (numbers === undefined) return true;
  try {
    return jsonEquals(encodeNumbers(decodeNumbers({ args, numbers } as JsonObject)), { args, numbers });
  } catch {
    return false;
  }
}
