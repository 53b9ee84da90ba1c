import { createContext, Script } from "node:vm";
import { eq } from "drizzle-orm";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { lookup } from "@/lib/db/lookup";
import { requests, reviews } from "@/lib/db/schema";
import { parseJson } from "@/lib/json/parse";
import { describePath } from "@/lib/json/pointer";
import { findViolations } from "@/lib/json/schema";
import { type JsonObject, memberOf } from "@/lib/json/value";
import { Problem } from "@/lib/problem";

const TIME_LIMIT_MS = 250;

const callWithTools = lookup({
  prepare: (db, isAsked) =>
    db
      .select({
        id: reviews.id,
        workspace: reviews.workspace,
        artefact: reviews.artefact,
        tools: requests.tools,
      })
      .from(reviews)
      .innerJoin(requests, eq(requests.id, reviews.requestId))
      .where(isAsked(reviews.id))
      .prepare("call_with_tools"),
  keyOf: (row) => row.id,
});

/** What the tool's own schema has against these arguments, if anything. */
export async function objectionToEdit(
  { db, actor }: Context,
  id: string,
  args: JsonObject,
): Promise<Problem | undefined> {
  const row = (await callWithTools(db, id)).find(({ workspace }) => workspace === actor.workspace);
  const schema = row && memberOf(row.tools, row.artefact.tool)?.schemaJson;
  if (!schema) return undefined;

  const violations = withTimeLimit(() => findViolations(parseJson(schema), callOf(row.artefact).args, args));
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
