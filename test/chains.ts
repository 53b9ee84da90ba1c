// Chains that need no database: honest ones, forged ones, and the ways to tamper with either.
import { entryJson } from "@/lib/audit/export-chain";
import { canonicalize } from "@/lib/chap/canonical";
import { OPERATOR } from "@/lib/chap/envelope";
import { digestOf, type Entry, GENESIS, linkOf, taskIdOf } from "@/lib/chap/link";
import { encodeNumbers } from "@/lib/chap/numbers";
import { SigningKey } from "@/lib/proof/checkpoint";
import { leafOf, rootOf } from "@/lib/proof/merkle";

export const [AGENT, SAM, KIM, IDA] = [
  "agent:payer",
  "human:sam@x.org",
  "human:kim@x.org",
  "human:ida@x.org",
];
export const KEY = new SigningKey("countersign/wsp_test", new Uint8Array(32).fill(1));
export const OTHER_KEY = new SigningKey("countersign/wsp_test", new Uint8Array(32).fill(2));

export const headOf = (entries: Entry[]) => {
  const last = entries.at(-1);
  return last ? linkOf(last.envelope, last.prevHash) : GENESIS;
};
export const leavesOf = (entries: Entry[]) => entries.map((entry) => leafOf(entry, headOf([entry])));
export const sign = (entries: Entry[], key = KEY) =>
  key.sign({ size: entries.length, root: rootOf(leavesOf(entries)) });

/** Writes whatever it is told to, well linked, as someone who holds the database and the key could. */
export class Forger {
  readonly entries: Entry[] = [];

  constructor(rules?: object[]) {
    this.add("workspace.create", OPERATOR, { profiles: [] });
    const roles = { [AGENT]: "agent", [SAM]: "reviewer", [KIM]: "reviewer", [IDA]: "auditor" };
    for (const [participant, role] of Object.entries(roles)) {
      this.add("countersign.set_role", OPERATOR, { participant, role });
    }
    if (rules) this.add("countersign.set_policy", OPERATOR, { rules });
  }

  add(method: string, from: string, params: object) {
    const seq = this.entries.length;
    const ts = new Date(Date.UTC(2026, 0, 1, 0, 0, seq)).toISOString();
    const envelope = {
      jsonrpc: "2.0",
      id: `${seq}`,
      method,
      params: { workspace: "wsp_test", from, ts, ...params },
    };
    const prevHash = headOf(this.entries);
    this.entries.push({ seq, arrived: ts, envelope: canonicalize(envelope), prevHash, recordedBy: "key:1" });
  }

  /** Submits a call, and returns the params with which to decide it. */
  submit(args: object = { amount: 100 }, request: object = {}) {
    const artefact = encodeNumbers({ tool: "transfer", args: args as never, tool_call_id: "c1" });
    const countersign = { request_id: "req_1", editable: true, wants: "decision" };
    this.add("task.create", AGENT, { assignee: AGENT, kind: "transfer", input: artefact, countersign });
    const task_id = taskIdOf(headOf(this.entries));
    this.add("task.complete", AGENT, { task_id, output: artefact });
    this.add("review.request", AGENT, { task_id, artefact, to: [], ...request });
    return { task_id, approved_artefact_digest: digestOf(artefact) };
  }
}

/** Two approved calls, and a third that waits. The last entry holds an amount. */
export function soundChain(): Entry[] {
  const chain = new Forger();
  chain.add("decide.approve", SAM, chain.submit({ amount: 100, note: "Zoë 💶 <b>\u2028", 10: 1, 2: 2 }));
  chain.add("decide.approve", KIM, chain.submit());
  chain.submit();
  return chain.entries;
}

export interface Stored {
  entries: Entry[];
  head: string;
  checkpoint: string;
}

export const stored = (entries: Entry[], key = KEY): Stored => ({
  entries,
  head: headOf(entries),
  checkpoint: sign(entries, key),
});

export function exportOf({ entries, head, checkpoint }: Stored, members: object = {}) {
  const audit = entries.map((entry) => JSON.parse(entryJson(entry)));
  return { id: "wsp_test", audit, chain_head: head, checkpoint, verifier_key: KEY.verifierKey, ...members };
}

function relink(entries: Entry[]): Entry[] {
  let prevHash = GENESIS;
  return entries.map((entry) => {
    const linked = { ...entry, prevHash };
    prevHash = headOf([linked]);
    return linked;
  });
}

/**
 * Each way to tamper with a chain that ends as `soundChain` does. `seq` is the first bad entry, and
 * `unnamed` says that the entries alone cannot show which it is.
 */
export function tamperings(sound: Entry[], key = KEY) {
  const signed = stored(sound, key);
  const last = sound.length - 1;
  const [created, approved] = [last - 6, last - 3];
  const change = (seq: number, changes: (entry: Entry) => Partial<Entry>) =>
    sound.map((entry) => (entry.seq === seq ? { ...entry, ...changes(entry) } : entry));
  const amountAt = (seq: number) =>
    change(seq, ({ envelope }) => ({ envelope: envelope.replace('"amount":100', '"amount":900') }));
  const swapped = sound
    .with(created, { ...sound[created + 1], seq: created })
    .with(created + 1, { ...sound[created], seq: created + 1 });
  const cut = sound.slice(0, -3);
  // These two replay well: a reviewer who could have approved the call is made out to have done so.
  const reassigned = relink(
    change(approved, ({ envelope }) => ({ envelope: envelope.replace("human:kim", "human:sam") })).slice(
      0,
      -3,
    ),
  );
  const forged = new Map<string, string>();
  const renamed = (text: string) => text.replace(/tsk_\w+/, (id) => forged.get(id) ?? id);
  for (const entry of sound.slice(-3)) {
    reassigned.push({ ...entry, envelope: renamed(entry.envelope), prevHash: headOf(reassigned) });
    forged.set(taskIdOf(headOf([entry])), taskIdOf(headOf(reassigned)));
  }

  return [
    { name: "an amount changed", seq: created, ...signed, entries: amountAt(created) },
    { name: "an amount changed in the last entry", seq: last, ...signed, entries: amountAt(last) },
    {
      name: "entries removed from the middle",
      seq: created,
      ...signed,
      entries: sound.toSpliced(created, 4),
    },
    { name: "entries reordered", seq: created, ...signed, entries: swapped },
    {
      name: "a nonsense prev_hash",
      seq: approved,
      ...signed,
      entries: change(approved, () => ({ prevHash: "nonsense" })),
    },
    {
      name: "a backdated arrival",
      seq: approved,
      ...signed,
      entries: change(approved, () => ({ arrived: "2020-01-01T00:00:00.000Z" })),
    },
    {
      name: "the tail cut and the head adjusted",
      seq: cut.length,
      ...signed,
      entries: cut,
      head: headOf(cut),
    },
    {
      name: "an entry changed and the rest relinked",
      seq: approved,
      unnamed: true,
      ...signed,
      entries: reassigned,
      head: headOf(reassigned),
    },
    {
      name: "a new history signed with the right key",
      seq: null,
      resigned: true,
      ...stored(reassigned, key),
    },
  ];
}
