import type { Args, ToolCall } from "./calls.js";
import type { Countersign, ReviewOptions } from "./client.js";
import { DeniedError } from "./errors.js";

/**
 * The same function, run only once a person has approved its arguments. It throws `DeniedError` if they
 * do not. They can edit the arguments only if `parameters` says which ones the function can take.
 */
export function gate<Input extends Args, Result>(
  countersign: Countersign,
  tool: Omit<ToolCall, "args" | "reason">,
  work: (args: Input) => Result | Promise<Result>,
): (args: Input, options?: Omit<ReviewOptions, "editable"> & Pick<ToolCall, "reason">) => Promise<Result> {
  return async (args, { reason, ...options } = {}) => {
    const editable = tool.parameters !== undefined;
    const [decision] = await countersign.review([{ ...tool, args, reason }], { ...options, editable });
    if (!decision.approved) throw new DeniedError(decision);
    return countersign.run(decision, (approved) => work(approved as Input), options.signal);
  };
}
