import { type Entry, GENESIS, type Head, linkOf } from "@/lib/chap/link";

export type Verdict =
  { ok: true; entries: number; head: string } | { ok: false; first_bad_seq: number; reason: string };

/** Recomputes every link from the first entry to the head. The server and the browser both run this. */
export async function verifyLinks(head: Head, pages: AsyncIterable<readonly Entry[]>): Promise<Verdict> {
  let length = 0;
  let link = GENESIS;
  // Where a `prev_hash` is not its predecessor's link, either entry may be the changed one. The
  // predecessor is sound if anything further on was built upon the link that we computed for it.
  let heirs: string[] | undefined;

  for await (const page of pages) {
    for (const entry of page) {
      if (heirs) {
        if (heirs.includes(entry.prevHash)) return unlinked(length);
      } else if (entry.seq !== length) {
        return broken(length, `Entry ${length} is missing or out of place.`);
      } else if (entry.prevHash !== link) {
        heirs = [link, linkOf(entry.envelope, link)];
      } else {
        link = linkOf(entry.envelope, link);
        length++;
      }
    }
  }

  if (heirs) return length === 0 || heirs.includes(head.hash) ? unlinked(length) : altered(length - 1);
  if (length < head.length) return broken(length, `Entry ${length} is missing: the chain ends too soon.`);
  if (length > head.length) return broken(head.length, `Entry ${head.length} lies beyond the chain's head.`);
  return link === head.hash ? { ok: true, entries: length, head: link } : altered(Math.max(0, length - 1));
}

function unlinked(seq: number): Verdict {
  return broken(seq, `Entry ${seq} does not link to what comes before it.`);
}

function altered(seq: number): Verdict {
  return broken(seq, `Entry ${seq} does not hash to the link that was recorded for it.`);
}

function broken(seq: number, reason: string): Verdict {
  return { ok: false, first_bad_seq: seq, reason };
}
