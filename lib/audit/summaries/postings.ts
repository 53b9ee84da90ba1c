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

export function makePostings(
  db: Queryable,
  workspace: string,
  block: number,
  { seq, facets, mark = "", ...columns }: Posted,
): Promise<Summary[]> {
  const here = and(eq(columns.workspace, workspace), within(seq, rangeOfBlock(block)));
  const each = Object.entries(facets).map(
    ([name, facet]) => sql`
      select ${mark + name}::text as kind, key, string_agg(int2send(place), '' order by place) as data
      from (select ${facet} collate "C" as key, (${seq} % ${BLOCK})::int2 as place from ${seq.table} where ${here}) as posted
      where key is not null group by key`,
  );
  return db.execute<Summary>(sql.join(each, sql` union all `));
}

export function forEachPlace(posting: Uint8Array, visit: (place: number) => void): void {
  const places = new DataView(posting.buffer, posting.byteOffset, posting.length);
  for (let at = 0; at + 1 < posting.length; at += 2) visit(places.getUint16(at));
}
