// A posting lists the places in a block that have one value of one facet, in two bytes each.
import { and, eq, type SQLWrapper, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { Queryable } from "@/lib/db/client";
import { BLOCK, rangeOfBlock, type Summary, within } from "./blocks";

/** Marks the facets of a call, which is posted at the entry that closed it. */
export const CLOSED = "closed ";

/** The postings of one facet whose values lie between these two, both included. */
export interface Postings {
  kind: string;
  least?: string;
  most?: string;
}

/** The facets that a filter names, each with the value that it asks for. */
export function given<Name extends string>(
  facets: Record<Name, SQLWrapper>,
  filter: { [Key in NoInfer<Name>]?: string },
): { name: Name; facet: SQLWrapper; value: string }[] {
  return (Object.keys(facets) as Name[]).flatMap((name) => {
    const value = filter[name];
    return value === undefined ? [] : { name, facet: facets[name], value };
  });
}

export function postingsFor<Name extends string>(
  facets: Record<Name, SQLWrapper>,
  filter: { [Key in NoInfer<Name>]?: string },
  mark = "",
): Postings[] {
  return given(facets, filter).map(({ name, value }) => ({ kind: mark + name, least: value, most: value }));
}

interface Posted {
  /** Where each row of a table stands in the chain. */
  seq: PgColumn;
  workspace: PgColumn;
  facets: Record<string, SQLWrapper>;
  mark?: string;
}

export async function makePostings(
  db: Queryable,
  workspace: string,
  block: number,
  { seq, facets, mark = "", ...columns }: Posted,
): Promise<Summary[]> {
  const here = and(eq(columns.workspace, workspace), within(seq, rangeOfBlock(block)));
  const each = Object.entries(facets).map(
    ([name, facet]) => sql`
      select ${mark + name}::text as kind, key::text, string_agg(int2send((seq % ${BLOCK})::int2), '') as data
      from (select ${facet} as key, ${seq} as seq from ${seq.table} where ${here}) as posted
      where key is not null group by posted.key`,
  );
  const postings = await db.execute<Summary>(sql.join(each, sql` union all `));
  return postings.map(({ data, ...posting }) => ({ ...posting, data: inOrder(data) }));
}

/** So that a posting is the same however Postgres read its rows. Asking it to sort them costs far more. */
function inOrder(posting: Uint8Array): Uint8Array {
  const sorted = Buffer.alloc(posting.length);
  let at = 0;
  for (const place of placesIn(posting).sort()) at = sorted.writeUInt16BE(place, at);
  return sorted;
}

export function placesIn(posting: Uint8Array): Uint16Array {
  const places = new Uint16Array(posting.length >> 1);
  const view = new DataView(posting.buffer, posting.byteOffset, posting.length);
  for (let index = 0; index < places.length; index++) places[index] = view.getUint16(2 * index);
  return places;
}
