import { plural } from "@/lib/text/plural";

export type FaultCode =
  // An entry, by itself or beside its neighbours.
  | "entry_malformed"
  | "entry_missing"
  | "entry_extra"
  | "entry_altered"
  | "entry_unlinked"
  | "time_altered"
  // Checkpoints.
  | "alarm_raised"
  | "checkpoint_missing"
  | "signature_invalid"
  | "key_changed"
  | "root_mismatch"
  | "history_rewritten"
  | "not_included"
  // Anchors.
  | "anchor_missing"
  | "anchor_invalid"
  // Replay.
  | "not_authorised"
  | "step_refused"
  | "rule_ignored"
  // The server's other tables.
  | "table_mismatch";

export interface Fault {
  code: FaultCode;
  /** The entry at fault, where one can be named. */
  seq: number | null;
  reason: string;
}

export function fault(code: FaultCode, seq: number | null, reason: string): Fault {
  return { code, seq, reason };
}

export const CHECK_TITLES = {
  links: "Links",
  times: "Times",
  signature: "Signature",
  tree: "Merkle tree",
  inclusion: "Inclusion",
  history: "Earlier checkpoint",
  anchors: "Anchors",
  replay: "Replay",
  tables: "Tables",
} as const;

export type CheckName = keyof typeof CHECK_TITLES;

export type Check = { name: CheckName; detail: string } & (
  | { status: "passed" | "skipped" }
  | { status: "failed"; code: FaultCode; seq: number | null }
);

export function checked(name: CheckName, found: Fault | undefined, whenPassed: string): Check {
  if (!found) return { name, status: "passed", detail: whenPassed };
  return { name, status: "failed", code: found.code, seq: found.seq, detail: found.reason };
}

export function skipped(name: CheckName, why: string): Check {
  return { name, status: "skipped", detail: why };
}

/** What was checked, and against what. */
export interface Scope {
  subject: "chain" | "new_entries" | "receipt" | "foreign_log";
  entries: number;
  /** The link of the last entry. */
  head: string;
  /** `pinned` is false where the key came along with the entries, and so vouches for nobody. */
  checkpoint: { origin: string; size: number; root: string; key: string; pinned: boolean } | null;
  /** The calls that their agents say ran with other arguments than were approved. */
  differing: number;
}

export interface Meaning {
  summary: string;
  proves: string[];
  does_not_prove: string[];
}

export type Verified = { ok: true; status: "verified"; checks: Check[] } & Scope & Meaning;

export type Broken = {
  ok: false;
  status: "broken";
  code: FaultCode;
  first_bad_seq: number | null;
  reason: string;
  checks: Check[];
} & Pick<Scope, "subject" | "checkpoint">;

export type Verdict = Verified | Broken;

/** For a file that is neither sound nor broken: there is no chain in it to judge. */
export interface NoVerdict {
  ok: false;
  status: "unreadable" | "partial";
  reason: string;
}

/** Of several faults the earliest entry's leads, since the later ones may only follow from it. */
export function conclude(scope: Scope, checks: Check[], meaning: Meaning): Verdict {
  const [first] = checks
    .filter((check) => check.status === "failed")
    .sort((a, b) => (a.seq ?? Number.MAX_VALUE) - (b.seq ?? Number.MAX_VALUE));
  if (!first) return { ok: true, status: "verified", ...scope, checks, ...meaning };
  const { code, seq: first_bad_seq, detail: reason } = first;
  const { subject, checkpoint } = scope;
  return { ok: false, status: "broken", code, first_bad_seq, reason, subject, checkpoint, checks };
}

/** The verdict in a few words, and how to colour it. Links alone are never good news: anyone can redo them. */
export function headline(verdict: Verdict | NoVerdict): { title: string; tone: "good" | "caution" | "bad" } {
  switch (verdict.status) {
    case "verified":
      if (!verdict.checkpoint) return { title: "Consistent, but unsigned", tone: "caution" };
      if (verdict.differing === 0) return { title: praise(verdict), tone: "good" };
      return {
        title: `${praise(verdict)}, but ${verdict.differing === 1 ? "a call" : "calls"} did not run as approved`,
        tone: "caution",
      };
    case "broken": {
      const seq = verdict.first_bad_seq;
      return { title: seq === null ? "Broken" : `Broken at entry ${seq}`, tone: "bad" };
    }
    case "partial":
      return { title: "A filtered export, not a whole chain", tone: "caution" };
    case "unreadable":
      return { title: "Cannot be read", tone: "caution" };
  }
}

function praise({ subject, checkpoint }: Scope): string {
  if (subject === "new_entries") return "New entries verified";
  return checkpoint?.pinned ? "Verified" : "Verified with its own key";
}

export function countEntries(count: number): string {
  return plural(count, "entry", "entries");
}
