import { createContext, Script } from "node:vm";
import { callOf } from "@/lib/chap/task";
import { parseJson } from "@/lib/json/parse";
import { describePath } from "@/lib/json/pointer";
import { findViolations, type Violation } from "@/lib/json/schema";
import { type JsonObject, stringifyJson } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import type { Briefing } from "./get-briefing";

const TIME_LIMIT_MS = 250;
/**
 * The time limit costs a thread, which is more than most checks do. Without these keywords, a check takes no
 * longer than the schema's length times that of the arguments.
 */
const MAY_BE_SLOW = /"(pattern|\$\w*ref"|uniqueItems)/i;
const QUICK_WORK = 1_000_000;

/** What the tool's own schema has against these arguments, if anything. */
export function objectionToEdit({ schemaJson, artefact }: Briefing, args: JsonObject): Problem | undefined {
  if (!schemaJson) return undefined;
  const check = (): Violation[] => findViolations(parseJson(schemaJson), callOf(artefact).args, args);
  const isQuick =
    !MAY_BE_SLOW.test(schemaJson) && schemaJson.length * stringifyJson([args, artefact]).length < QUICK_WORK;
  const violations = isQuick ? check() : withTimeLimit(check);
  if (!violations)
    return new Problem("schema_violation", "The tool's schema takes too long to check this edit.");
  if (violations.length === 0) return undefined;
  const causes = violations.map(({ path, message }) => `${describePath(["args", ...path])}: ${message}`);
  return new Problem("schema_violation", `The edit breaks the tool's schema. ${causes.join(" ")}`);
}

// Not a sandbox: `vm` is here because its timeout is the one way to stop a regular expression midway.
const scope = createContext({ work: undefined });
const runWork = new Script("work()");

function withTimeLimit<T>(work: () => T): T | undefined {
  scope.work = work;
  try {
    return runWork.runInContext(scope, { timeout: TIME_LIMIT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    scope.work = undefined;
  }
}
