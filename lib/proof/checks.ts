// The verifier: what a walk over the entries has found, held against what is claimed of them.

import type { Head } from "@/lib/chap/link";
import { plural } from "@/lib/text/plural";
import { type Checkpoint, openCheckpoint, readCheckpoint, toBase64 } from "./checkpoint";
import { meaningOf } from "./meaning";
import type { PublicKey } from "./scitt/cose";
import {
  type Check,
  checked,
  conclude,
  countEntries,
  type Fault,
  fault,
  type Scope,
  skipped,
  type Verdict,
} from "./verdict";
import type { Walk } from "./walk";

/** What came along with the entries, from a file or a server. None of it is trusted. */
export interface Claims {
  head?: Partial<Head>;
  /** Said to cover every entry, and no more. */
  checkpoint?: string;
  key?: string;
  alarm?: string;
}

/** What the reader had beforehand, from elsewhere. */
export interface Trust {
  key?: string;
  /** The walk must have marked their sizes. */
  checkpoints?: string[];
  /** A transparency service's, for the receipts of anchors. */
  serviceKeys?: PublicKey[];
}

export function sizesOf(notes: readonly string[] = []): number[] {
  return notes.flatMap((note) => readCheckpoint(note)?.size ?? []);
}

/** `changed` names the first entry that differs from what was signed, where the caller could find it. */
export function judgeWalk(
  walk: Walk,
  claims: Claims,
  trust: Trust,
  { changed = null, tables, anchors }: { changed?: number | null; tables?: Check; anchors?: Check } = {},
): Verdict {
  const { check: signature, checkpoint, scope } = checkSignature(claims, trust);
  const links = checkLinks(walk, claims, checkpoint);
  // Past a broken link nothing was looked at, so the other checks can have failed but not passed.
  const unlessCut = (check: Check): Check =>
    links.status === "failed" && check.status === "passed"
      ? skipped(check.name, "Stopped at the broken link.")
      : check;
  const linked = links.status === "passed";

  const checks = [
    links,
    unlessCut(checkTimes(walk)),
    signature,
    unlessCut(checkTree(walk, checkpoint, linked, changed)),
    unlessCut(checkHistory(walk, trust.key ?? claims.key, trust.checkpoints ?? [], linked, changed)),
    ...(anchors ? [unlessCut(anchors)] : []),
    unlessCut(checkReplay(walk)),
    ...(tables ? [unlessCut(tables)] : []),
  ];
  const subject = walk.foreign ? "foreign_log" : walk.start > 0 ? "new_entries" : "chain";
  const { length: entries, hash: head } = walk.links;
  const whole: Scope = { subject, entries, head, checkpoint: scope, differing: walk.differing };
  return conclude(whole, checks, meaningOf(whole, checks, walk, claims.head?.hash !== undefined));
}

export function checkSignature(
  claims: Claims,
  trust: Trust,
): { check: Check; checkpoint?: Checkpoint; scope: Scope["checkpoint"] } {
  const fail = (code: Fault["code"], reason: string) => ({
    check: checked("signature", fault(code, null, reason), ""),
    scope: null,
  });
  if (claims.alarm !== undefined) {
    return fail("alarm_raised", `The server has raised its alarm and signs nothing. ${claims.alarm}`);
  }
  if (trust.key && claims.key && claims.key !== trust.key) {
    return fail("key_changed", `The key is not the one that was expected, but ${claims.key}.`);
  }
  if (claims.checkpoint === undefined) {
    if (trust.key) return fail("checkpoint_missing", "There is no checkpoint for the key to have signed.");
    return { check: skipped("signature", "There is no checkpoint."), scope: null };
  }
  const key = trust.key ?? claims.key ?? "";
  const checkpoint = openCheckpoint(claims.checkpoint, key);
  if (!checkpoint)
    return fail("signature_invalid", "The checkpoint is damaged, or was not signed with this key.");

  const pinned = trust.key !== undefined || (trust.checkpoints ?? []).length > 0;
  const whose = pinned ? "the expected key" : "the key that came with it";
  return {
    check: checked(
      "signature",
      undefined,
      `The checkpoint of ${checkpoint.origin} was signed with ${whose}.`,
    ),
    checkpoint,
    scope: { ...checkpoint, root: toBase64(checkpoint.root), key, pinned },
  };
}

function checkLinks({ links, start }: Walk, { head }: Claims, checkpoint?: Checkpoint): Check {
  const found = links.faultAgainst({ length: checkpoint?.size ?? head?.length, hash: head?.hash });
  return checked("links", found, `Recomputed for ${countEntries(links.length - start)}, with no gaps.`);
}

function checkTimes({ foreign, timeFault }: Walk): Check {
  if (foreign) return skipped("times", "CHAP's links do not cover times.");
  return checked("times", timeFault, "Each entry's time is the one in its envelope.");
}

function checkTree(
  { tree }: Walk,
  signed: Checkpoint | undefined,
  linked: boolean,
  changed: number | null,
): Check {
  if (!signed) return skipped("tree", "There is no signed root to compare.");
  const differs = linked && tree.root !== signed.root;
  const found = differs ? rewritten("root_mismatch", changed, "the checkpoint") : undefined;
  return checked(
    "tree",
    found,
    `The entries give the root that was signed for ${countEntries(signed.size)}.`,
  );
}

function checkHistory(
  walk: Walk,
  key: string | undefined,
  notes: string[],
  linked: boolean,
  changed: number | null,
): Check {
  if (notes.length === 0) return skipped("history", "None was given.");
  const faultAgainst = (note: string): Fault | undefined => {
    // With no key at all, the reader's word for the note is all that there is.
    const earlier = key ? openCheckpoint(note, key) : readCheckpoint(note);
    if (!earlier) return fault("key_changed", null, "The earlier checkpoint was not signed with this key.");
    if (!linked) return undefined;
    const { length } = walk.links;
    const name = `an earlier checkpoint of ${countEntries(earlier.size)}`;
    if (length < earlier.size && changed === null) {
      return fault("entry_missing", length, `Entry ${length} is missing: the chain ends short of ${name}.`);
    }
    const same = walk.marks.get(earlier.size)?.root === earlier.root;
    return same ? undefined : rewritten("history_rewritten", changed, name);
  };
  const found = notes.map(faultAgainst).find((each) => each);
  return checked(
    "history",
    found,
    `The chain extends an earlier checkpoint of ${countEntries(Math.max(...sizesOf(notes)))}.`,
  );
}

function checkReplay({ replay, foreign, differing }: Walk): Check {
  if (!replay) return skipped("replay", foreign ? "Its coordinator's rules are not known here." : "Not run.");
  const calls = plural(replay.calls, "call");
  const { claimed, open } = replay.runs;
  const runs = ` Claimed to run: ${claimed}; with no outcome: ${open.size}; run with other arguments than were approved: ${differing}.`;
  return checked(
    "replay",
    replay.fault,
    `Roles, rules, quorums, digests and patches hold for ${calls}.${claimed ? runs : ""}`,
  );
}

function rewritten(code: Fault["code"], seq: number | null, signedIn: string): Fault {
  const what =
    seq === null ? "These entries are not the ones that were" : `Entry ${seq} is not the one that was`;
  return fault(code, seq, `${what} signed in ${signedIn}.`);
}
