import { sql } from "drizzle-orm";
import type { Artefact } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { KEYS, lookup } from "@/lib/db/lookup";
import type { ToolDefinition } from "@/lib/db/schema";
import { memberOf } from "@/lib/json/value";

/** A call, and what its agent sent along with it. */
export interface Briefing extends ToolDefinition {
  artefact: Artefact;
  explanationJson?: string;
}

const callWithRequest = lookup<Record<"workspace" | "artefact" | "tools" | "explanations", string>>(sql`
  select reviews.id as key, reviews.workspace, artefact, tools, explanations
  from reviews join requests on requests.id = request_id where reviews.id = any(${KEYS})`);

export async function getBriefing({ db, actor }: Context, id: string): Promise<Briefing | undefined> {
  const row = (await callWithRequest(db, id)).find(({ workspace }) => workspace === actor.workspace);
  if (!row) return undefined;
  const artefact: Artefact = JSON.parse(row.artefact);
  return {
    ...memberOf<ToolDefinition>(JSON.parse(row.tools), artefact.tool),
    artefact,
    explanationJson: memberOf<string>(JSON.parse(row.explanations), artefact.tool_call_id),
  };
}
