import * as z from "zod";
import { nameOf } from "@/lib/chap/envelope";
import { type Entry, linkOf } from "@/lib/chap/link";
import { describeRun, statusOf, type Task } from "@/lib/chap/task";
import { transition } from "@/lib/chap/transition";
import type { Json } from "@/lib/json/value";
import { Problem } from "@/lib/problem";
import { BASE64_HASH, type Checkpoint, fromBase64, openCheckpoint, readCheckpoint } from "./checkpoint";
import { type Claims, checkSignature, type Trust } from "./checks";
import { checkTime, reportsOtherArguments } from "./envelope-text";
import { OWN_KEY, REAL_WORLD } from "./meaning";
import { leafOf, provesInclusion } from "./merkle";
import { readEnvelope } from "./read-envelope";
import { toEntry } from "./read-file";
import { refusalOf } from "./replay";
import {
  type Check,
  checked,
  conclude,
  countEntries,
  type Fault,
  fault,
  skipped,
  type Verdict,
} from "./verdict";

const receiptShape = z.object({
  task_id: z.string(),
  entries: z.array(z.object({ entry: z.custom<Json>(), proof: z.array(z.string()) })).min(1),
});

interface Proven extends Entry {
  link: string;
  proof: string[];
}

/** Verifies one call's entries against a checkpoint, without the rest of the chain. */
export function verifyReceipt(receipt: Json, claims: Claims, trust: Trust): Verdict {
  const { data } = receiptShape.safeParse(receipt);
  if (!data)
    throw new Problem("invalid_input", "The receipt lacks its call's id, its entries or their proofs.");
  const read = data.entries.map(({ entry, proof }): Proven | Fault => {
    const each = toEntry(entry, 0);
    if ("code" in each || Number.isNaN(each.seq))
      return fault("entry_malformed", null, "One of the receipt's entries is malformed.");
    return { ...each, link: linkOf(each.envelope, each.prevHash), proof };
  });
  const entries = read.filter((each) => "link" in each);
  // A receipt is nothing without its checkpoint, so one that has none must fail.
  const { check: signature, checkpoint, scope } = checkSignature({ checkpoint: "", ...claims }, trust);
  const story = tellStory(entries, data.task_id);

  const checks = [
    signature,
    checkInclusion(
      entries,
      checkpoint,
      read.find((each) => "code" in each),
    ),
    checked(
      "times",
      entries.map(checkTime).find((each) => each),
      "Each entry's time is the one in its envelope.",
    ),
    checkHistory(checkpoint, scope?.key, trust.checkpoints?.[0]),
    checked("replay", story.fault, "They are all of one call, in order, and its digests and patches hold."),
  ];
  const head = entries.at(-1)?.link ?? "";
  const differing = entries.filter(reportsOtherArguments).length;
  return conclude(
    { subject: "receipt", entries: entries.length, head, checkpoint: scope, differing },
    checks,
    {
      summary: story.task ? describe(story.task) : "",
      proves: [
        "These entries, with their times and credentials, are in the chain that the key's holder signed.",
      ],
      does_not_prove: [
        ...(scope?.pinned ? [] : [OWN_KEY]),
        "That these are all of the call's entries, or that the deciders held their roles. The whole chain shows both.",
        "That the key's holder has not signed another history.",
        REAL_WORLD,
      ],
    },
  );
}

function checkInclusion(entries: Proven[], checkpoint: Checkpoint | undefined, malformed?: Fault): Check {
  if (!checkpoint) return skipped("inclusion", "There is no signed root to compare.");
  const isIncluded = (entry: Proven): boolean =>
    entry.proof.every((hash) => BASE64_HASH.test(hash)) &&
    provesInclusion(entry.proof.map(fromBase64), entry.seq, leafOf(entry, entry.link), checkpoint);
  const stray = entries.find((entry) => !isIncluded(entry));
  const found = stray && fault("not_included", stray.seq, `Entry ${stray.seq} is not one that was signed.`);
  return checked(
    "inclusion",
    malformed ?? found,
    `Each is among the ${countEntries(checkpoint.size)} signed.`,
  );
}

function checkHistory(own: Checkpoint | undefined, key = "", note?: string): Check {
  if (!own || !note)
    return skipped("history", note ? "There is no signed root to compare." : "None was given.");
  if (readCheckpoint(note)?.size !== own.size) {
    throw new Problem(
      "invalid_input",
      "A receipt cannot be compared with a checkpoint of another size. An export can.",
    );
  }
  const same = openCheckpoint(note, key)?.root === own.root;
  const found = same
    ? undefined
    : fault("history_rewritten", null, "The two checkpoints are of different histories.");
  return checked("history", found, "It is the receipt's own checkpoint.");
}

function tellStory(entries: Proven[], taskId: string): { task?: Task; fault?: Fault } {
  let task: Task | undefined;
  let previous = -1;
  for (const entry of entries) {
    try {
      const envelope = readEnvelope(entry);
      // Roles are on the part of the chain that a receipt leaves out.
      const senderRole = task ? "reviewer" : "agent";
      const about = "task_id" in envelope.params ? envelope.params.task_id : undefined;
      if (about !== task?.id || entry.seq <= previous)
        throw new Problem("not_found", "It is out of place here.");
      task = transition(task, envelope, { ...entry, senderRole, stopped: false });
      if (task?.id !== taskId)
        throw new Problem("not_found", "It is not of the call that the receipt names.");
      previous = entry.seq;
    } catch (error) {
      return { fault: refusalOf(entry, error) };
    }
  }
  return { task };
}

function describe(task: Task): string {
  const status = statusOf(task);
  const people =
    status === "denied" || task.approvers.length === 0 ? [task.steps.at(-1)?.by ?? ""] : task.approvers;
  const decided = !["pending", "unreviewed", "expired", "cancelled"].includes(status);
  const by = decided ? ` by ${people.map(nameOf).join(" and ")}` : "";
  const relayed = task.relay ? `, as relayed by ${nameOf(task.relay)}` : "";
  const run = task.run ? ` ${describeRun(task.run)}` : "";
  return `A receipt for ${task.id}: ${nameOf(task.agent)}'s call to ${task.artefact.tool}, shown as ${status}${by}${relayed}.${run}`;
}
