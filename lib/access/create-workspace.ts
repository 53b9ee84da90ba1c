import { z } from "zod";
import { POLICY, PROFILES } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { parseInput } from "@/lib/input";
import type { Draft } from "@/lib/ledger/draft";
import { Problem } from "@/lib/problem";
import { enrol } from "./manage";

export const WORKSPACE_ID = /^wsp_[A-Za-z0-9_-]{1,60}$/;

export const workspaceInput = z.object({
  id: z.string().trim().regex(WORKSPACE_ID, "Expected wsp_ and then up to 60 letters, digits, - or _."),
});

/** The id for a name as a person types it: "Payments EU" is `wsp_payments_eu`. */
export function workspaceIdFor(name: string): string {
  const words = name.trim().toLowerCase().replace(/^wsp_/, "").split(/\s+/);
  const id = `wsp_${words.join("_")}`;
  if (WORKSPACE_ID.test(id)) return id;
  throw new Problem("invalid_input", "A workspace's name is 1 to 60 of a–z, 0–9, spaces, - and _.");
}

/** For the operator, or for a signed-in admin, who becomes the admin of the new workspace. */
export async function createWorkspace({ ledger, actor }: Context, input: unknown): Promise<{ id: string }> {
  const { participant, role, user } = actor;
  if (role !== "operator" && !(role === "admin" && user)) {
    throw new Problem("forbidden", "Only the operator, or an admin who is signed in, creates workspaces.");
  }
  const { id } = parseInput(workspaceInput, input);
  await ledger.found({ ...actor, workspace: id }, async (draft, tx) => {
    openChain(draft, participant);
    if (user)
      await enrol(draft, tx, participant, { participant, role: "admin", name: user.name, userId: user.id });
  });
  return { id };
}

export function openChain(draft: Draft, by: string): void {
  draft.append("workspace.create", by, { profiles: PROFILES });
  draft.append("participant.join", POLICY, { type: "service", display_name: "Rules" });
}
