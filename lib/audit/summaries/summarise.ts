import { and, eq, sql } from "drizzle-orm";
import type { Queryable } from "@/lib/db/client";
import { bytesBefore, PAGE_BYTES } from "@/lib/db/page";
import { facets, reviews } from "@/lib/db/schema";
import { makeCounts } from "@/lib/insights/counts";
import { streamEntries } from "@/lib/ledger/read";
import { CALL_FACETS, SEARCHED } from "@/lib/reviews/list-filters";
import { ENTRY_FACETS } from "../entry-filter";
import { BLOCK, type Range, rangeOfBlock, type Summary, within } from "./blocks";
import { CLOSED, makePostings } from "./postings";
import { SECTION, SIGNATURE, Signature } from "./signature";

/** All that is kept of a finished block. It comes of rows that never change, so a check can make it again. */
export async function summarise(db: Queryable, workspace: string, block: number): Promise<Summary[]> {
  const entries = { seq: facets.seq, workspace: facets.workspace, facets: ENTRY_FACETS };
  const calls = { seq: reviews.closedSeq, workspace: reviews.workspace, facets: CALL_FACETS, mark: CLOSED };
  return [
    ...(await makePostings(db, workspace, block, entries)),
    ...(await makePostings(db, workspace, block, calls)),
    ...(await makeCounts(db, workspace, block)),
    ...(await makeSignatures(db, workspace, rangeOfBlock(block))),
  ];
}

/** Of the entries, and of the calls that they closed, which History searches. */
async function makeSignatures(db: Queryable, workspace: string, range: Range): Promise<Summary[]> {
  const signatures = Array.from({ length: BLOCK / SECTION }, (_, section) => new Signature(section));
  const add = (seq: number, text: string): void =>
    signatures[Math.floor((seq - range.from) / SECTION)]?.add(text);

  for await (const page of streamEntries(db, workspace, range)) {
    for (const { seq, envelope } of page) add(seq, envelope);
  }
  for await (const { seq, text } of closedCalls(db, workspace, range)) add(seq, text);
  return signatures.map(({ bits }, section) => ({ kind: SIGNATURE, key: `${section}`, data: bits }));
}

async function* closedCalls(
  db: Queryable,
  workspace: string,
  { from, to }: Range,
): AsyncGenerator<{ seq: number; text: string }> {
  const { closedSeq, artefact } = reviews;
  for (let rest = { from, to }; ; ) {
    const calls = db
      .select({ closedSeq, artefact, bytesBefore: bytesBefore(artefact, closedSeq) })
      .from(reviews)
      .where(and(eq(reviews.workspace, workspace), within(closedSeq, rest)));
    const page = await db.execute<{ seq: number; text: string }>(sql`
      select closed_seq::float8 as seq, ${SEARCHED} as text from (${calls}) as ${reviews}
      where bytes_before < ${PAGE_BYTES} order by closed_seq`);
    const last = page.at(-1);
    if (!last) return;
    yield* page;
    rest = { from: last.seq + 1, to };
  }
}
