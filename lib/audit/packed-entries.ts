// Entries on their way to another thread. As objects they would take half as long to send as to hash.
import type { Entry } from "@/lib/chap/link";
import type { Database } from "@/lib/db/client";
import type { Range } from "./summaries/blocks";

const MAX_ENVELOPE_BYTES = 16 * 1024;

export interface PackedEntries {
  /** Each entry's members, as lines. */
  bytes: Uint8Array<ArrayBuffer>;
  lengths: number[];
}

/** The entries of a short range, without those that are large. */
export async function readPacked(
  db: Database,
  workspace: string,
  { from, to }: Range,
): Promise<PackedEntries> {
  const rows = await db.$client`
    select concat_ws(chr(10), seq, arrived, prev_hash, recorded_by, envelope) from entries
    where workspace = ${workspace} and seq >= ${from} and seq < ${to}
      and octet_length(envelope) <= ${MAX_ENVELOPE_BYTES}
    order by seq`.raw();
  const lengths = rows.map(([row]) => row?.length ?? 0);
  const bytes = Buffer.allocUnsafeSlow(lengths.reduce((sum, length) => sum + length, 0));
  let at = 0;
  for (const [row] of rows) at += row?.copy(bytes, at) ?? 0;
  return { bytes, lengths: [...lengths] };
}

/** It stops at a member that holds a line break, which nothing that we write does. */
export function* unpack({ bytes, lengths }: PackedEntries): Generator<Entry> {
  const buffer = Buffer.from(bytes.buffer);
  let at = 0;
  for (const length of lengths) {
    const lines = buffer.toString("utf8", at, at + length).split("\n");
    if (lines.length !== 5) return;
    const [seq, arrived, prevHash, recordedBy, envelope] = lines as [string, string, string, string, string];
    yield { seq: Number(seq), arrived, envelope, prevHash, recordedBy };
    at += length;
  }
}
