import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Context } from "@/lib/context";
import { withoutVersion } from "@/lib/db/memories";
import { label, parseInput, scopeName } from "@/lib/input";
import { query } from "./input";
import type { Packet } from "./packet";
import { DEFAULT_BYTES, recall } from "./prepare-context";

const previewInput = z.object({ agent: label(300), scope: scopeName, prompt: query });

/** The very packet that this agent would be given for a prompt, with the default budget. */
export async function previewRecall({ db, actor }: Context, input: unknown): Promise<Packet> {
  requirePermission(actor.role, "readAll");
  const { agent, scope, prompt } = parseInput(previewInput, input);
  return recall(
    db,
    { workspace: actor.workspace, agent: withoutVersion(agent), scope },
    prompt,
    DEFAULT_BYTES,
  );
}
