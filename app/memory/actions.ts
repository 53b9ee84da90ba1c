"use server";

import { act } from "@/app/session";
import { retireMemory, shareMemory } from "@/lib/memory/change-memory";
import type { Packet } from "@/lib/memory/packet";
import { previewRecall } from "@/lib/memory/preview-recall";
import type { Outcome } from "@/lib/problem";

export async function shareMemoryAction(
  workspace: string,
  form: { id: number; shared: boolean },
): Promise<Outcome<void>> {
  return act(workspace, (ctx) => shareMemory(ctx, form));
}

export async function retireMemoryAction(
  workspace: string,
  form: { id: number; retired: boolean },
): Promise<Outcome<void>> {
  return act(workspace, (ctx) => retireMemory(ctx, form));
}

/** An action though it only reads: a prompt is too long, and too private, for an address. */
export async function previewRecallAction(
  workspace: string,
  fields: Record<string, string>,
): Promise<Outcome<Packet>> {
  return act(workspace, (ctx) => previewRecall(ctx, fields));
}
