import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { sha256 } from "#sha256";
import type { Context } from "@/lib/context";
import { type NewMemory, shelve, termsFor } from "@/lib/db/memories";
import { memories } from "@/lib/db/schema";
import { characterLabel, characters, parseInput } from "@/lib/input";
import { findMarks } from "@/lib/text/reveal";
import { inScope, orElse } from "./input";
import { IN_USE } from "./rank";
import { MEMORY, recordOf } from "./record";
import { ownShelf, type Shelf } from "./shelf";

function couldPassForPrecedent(kind: string): boolean {
  const letters = kind.normalize("NFKD").replace(/[\P{L}\p{Default_Ignorable_Code_Point}]/gu, "");
  return /precedent/i.test(letters) || [...findMarks(kind)].some((mark) => mark.kind === "lookalike");
}

export const noteInput = inScope.extend({
  text: characters(8192).describe("What is worth knowing next time."),
  kind: orElse(
    characterLabel(128).refine(
      (kind) => !couldPassForPrecedent(kind),
      "Only a reviewer's decision is a precedent.",
    ),
    "agent-note",
  ),
  reason: z.union([z.literal(""), characters(512)]).nullish(),
});

/** A memory in an agent's own words. */
export function saidByAgent(
  shelf: Shelf,
  said: Pick<NewMemory, "kind" | "text" | "reason"> & { origin: "note" | "run" },
): NewMemory & { fingerprint: string } {
  const { origin, kind, text } = said;
  const fingerprint = sha256(JSON.stringify([shelf.workspace, shelf.agent, shelf.scope, origin, kind, text]));
  return {
    ...shelf,
    ...said,
    terms: termsFor(text, said.reason ?? ""),
    createdAt: new Date().toISOString(),
    fingerprint,
  };
}

/** Saying it again changes nothing, and does not bring back a note that a person has retired. */
export async function remember({ db, actor }: Context, input: unknown): Promise<object> {
  const { scope_id, ...said } = parseInput(noteInput, input);
  const note = saidByAgent(ownShelf(actor, scope_id), { ...said, origin: "note" });
  const added = await shelve(db, [note]);
  const stored = await db
    .select(MEMORY)
    .from(memories)
    .where(and(eq(memories.fingerprint, note.fingerprint), IN_USE));
  return { changed: added > 0, records: stored.map(recordOf) };
}
