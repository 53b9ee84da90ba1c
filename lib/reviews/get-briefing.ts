import { eq } from "drizzle-orm";
import type { Artefact } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { lookup } from "@/lib/db/lookup";
import { requests, reviews, type ToolDefinition } from "@/lib/db/schema";
import { memberOf } from "@/lib/json/value";

/** A call, and what its agent sent along with it. */
export interface Briefing extends ToolDefinition {
  artefact: Artefact;
  explanationJson?: string;
}

const callWithRequest = lookup({
  prepare: (db, isAsked) =>
    db
      .select({
        id: reviews.id,
        workspace: reviews.workspace,
        artefact: reviews.artefact,
        tools: requests.tools,
        explanations: requests.explanations,
      })
      .from(reviews)
      .innerJoin(requests, eq(requests.id, reviews.requestId))
      .where(isAsked(reviews.id))
      .prepare("call_with_request"),
  keyOf: (row) => row.id,
});

export async function getBriefing({ db, actor }: Context, id: string): Promise<Briefing | undefined> {
  const row = (await callWithRequest(db, id)).find(({ workspace }) => workspace === actor.workspace);
  if (!row) return undefined;
  const { artefact, tools, explanations } = row;
  return {
    ...memberOf(tools, artefact.tool),
    artefact,
    explanationJson: memberOf(explanations, artefact.tool_call_id),
  };
}
