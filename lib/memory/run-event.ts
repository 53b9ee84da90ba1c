import { tryParseJson } from "@/lib/json/parse";
import { valueAt } from "@/lib/json/pointer";
import { type Json, stringifyJson } from "@/lib/json/value";
import { clip } from "@/lib/text/clip";
import { describeArguments, describeTool } from "@/lib/text/describe-call";

export interface RunEvent {
  kind: "prompt" | "model" | "result" | "failure" | "other";
  text: string;
}

const MAX_LENGTH = 1500;

/** What a capture says, in short. An agent may capture anything, so no shape is taken for granted. */
export function readEvent(content: string): RunEvent {
  const event = tryParseJson(content);
  const field = (...path: string[]): Json | undefined => valueAt(event, ["payload", ...path]) ?? undefined;
  const tool = describeTool(spell(field("tool"), 256));

  switch (valueAt(event, ["event"])) {
    case "user_prompt":
      return { kind: "prompt", text: spell(field("text")) };
    case "model_response": {
      const calls = [field("tool_calls") ?? []]
        .flat()
        .map((call) => `Calls ${describeTool(spell(valueAt(call, ["tool"]), 256))}.`);
      return { kind: "model", text: clip([spell(field("text")), ...calls].join("\n").trim(), MAX_LENGTH) };
    }
    case "tool_result": {
      const flagged = [field("result", "is_error"), field("result", "isError")].includes(true);
      const error = field("error") || field("result", "error") || (flagged && field("result"));
      if (!error) return { kind: "result", text: `${tool}: ${spell(field("result"))}` };
      const args = describeArguments(field("arguments") ?? {});
      return { kind: "failure", text: `${tool} failed: ${spell(error, 600)}\nArguments: ${args}` };
    }
    default:
      return { kind: "other", text: clip(content, MAX_LENGTH) };
  }
}

function spell(value: Json | undefined, length = MAX_LENGTH): string {
  return clip(typeof value === "string" ? value : value === undefined ? "" : stringifyJson(value), length);
}
