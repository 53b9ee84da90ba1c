import { createContext, Script } from "node:vm";
import { callOf } from "@/lib/chap/task";
import { parseJson } from "@/lib/json/parse";
import { describePath } from "@/lib/json/pointer";
import { findViolations } from "@/lib/json/schema";
import type { JsonObject } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import type { Briefing } from "./get-briefing";

const TIME_LIMIT_MS = 250;

/** What the tool's own schema has against these arguments, if anything. */
export function objectionToEdit({ schemaJson, artefact }: Briefing, args: JsonObject): Problem | undefined {
  if (!schemaJson) return undefined;
  const violations = withTimeLimit(() => findViolations(parseJson(schemaJson), callOf(artefact).args, args));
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
