import { asSchema, type JSONValue, type Tool, type ToolSet } from "ai";
import type { Args } from "./calls.js";
import type { Countersign } from "./client.js";
import { DeniedError } from "./errors.js";

/** The same tools for the Vercel AI SDK, each of which now waits for a person before it runs. */
export function withApproval<Tools extends ToolSet>(countersign: Countersign, tools: Tools): Tools {
  const held = Object.entries(tools).map(([name, tool]) => [name, hold(countersign, name, tool)]);
  return Object.fromEntries(held);
}

function hold(countersign: Countersign, name: string, tool: Tool): Tool {
  const { execute, description, inputSchema, toModelOutput } = tool;
  if (!execute) throw new TypeError(`The tool ${name} has no execute function to hold back.`);
  const schema = asSchema(inputSchema);
  const notes = new WeakMap<object, string>();

  return {
    ...tool,
    async execute(input: Args, options) {
      const call = { tool: name, args: input, description, parameters: await schema.jsonSchema };
      // A tool that words its own output leaves no place to tell the model of an edit.
      const [decision] = await countersign.review([call], {
        editable: !toModelOutput,
        signal: options.abortSignal,
      });
      if (!decision.approved) throw new DeniedError(decision);

      const checked = decision.note
        ? await schema.validate?.(decision.args)
        : { success: true, value: input };
      if (checked && "error" in checked) throw checked.error;
      if (decision.note) notes.set(input, decision.note);
      return countersign.run(
        decision,
        (args) => lastOf(execute(checked?.value ?? args, options)),
        options.abortSignal,
      );
    },
    toModelOutput:
      toModelOutput ??
      (({ input, output = null }) => {
        const note = notes.get(input);
        if (note) return { type: "json", value: { note, result: output } };
        return typeof output === "string"
          ? { type: "text", value: output }
          : { type: "json", value: output as JSONValue };
      }),
  } as Tool;
}

/** A tool that streams has run only when its stream ends. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}
