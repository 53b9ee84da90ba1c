import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import type { Entry } from "@/lib/chap/link";
import type { Context } from "@/lib/context";
import { parseInput, wholeNumber } from "@/lib/input";
import { readEntries } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import type { Alarm, Seal } from "@/lib/proof/verify-served";
import { readLeaves, readSigning } from "./proof-store";

// The raw material for a check that is made elsewhere, such as in the browser.

/** The head, a checkpoint that covers everything written so far, the key, and the alarm if there is one. */
export function getSeal({ signer, actor }: Context): Promise<Seal> {
  requirePermission(actor.role, "readAll");
  return signer.seal(actor.workspace);
}

export async function getCheckpoint(ctx: Context): Promise<string> {
  const { checkpoint, alarm } = await getSeal(ctx);
  if (checkpoint && !alarm) return checkpoint;
  throw new Problem("alarm_raised", `Nothing is signed while the alarm is raised. ${alarm?.reason}`);
}

export function getVerifierKey({ signer, actor }: Context): string {
  requirePermission(actor.role, "readAll");
  return signer.keyOf(actor.workspace).verifierKey;
}

/** One lookup and no signing, so that every page can ask. */
export async function getAlarm({ db, actor }: Context): Promise<Alarm | null> {
  requirePermission(actor.role, "readAll");
  return (await readSigning(db, actor.workspace)).alarm;
}

const rangeInput = z.object({ from: wholeNumber.optional(), to: wholeNumber });

export function getRange({ db, actor }: Context, input: z.input<typeof rangeInput>): Promise<Entry[]> {
  requirePermission(actor.role, "readAll");
  return readEntries(db, actor.workspace, parseInput(rangeInput, input));
}

/** A page of the tree's leaves as they were signed. With them a check can name a rewritten entry. */
export function getLeaves({ db, actor }: Context, input: z.input<typeof rangeInput>): Promise<string[]> {
  requirePermission(actor.role, "readAll");
  return readLeaves(db, actor.workspace, parseInput(rangeInput, input));
}
