export type { Approval, Args, Decision, Denial, ToolCall } from "./calls.js";
export { Countersign, type ReviewOptions, type Settings } from "./client.js";
export { BadAnswerError, CountersignError, DeniedError, RefusedError } from "./errors.js";
export { gate } from "./gate.js";
