import { stringify as toCsv } from "csv-stringify/sync";
import { and, asc, eq, gt, lt } from "drizzle-orm";
import { z } from "zod";
import { requirePermission } from "@/lib/access/permissions";
import { type AnchoredSeal, sealWithAnchors } from "@/lib/anchoring/export-anchors";
import type { Envelope } from "@/lib/chap/envelope";
import { type Entry, linkOf } from "@/lib/chap/link";
import type { Context } from "@/lib/context";
import { firstRows } from "@/lib/db/page";
import { members, reviews } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { MAX_PAGE_ENTRIES, streamEntries } from "@/lib/ledger/read";
import { type EntryFilter, entryFilter, isFiltered, rangeOf } from "./entry-filter";
import { streamMatches } from "./search-entries";

export const exportInput = entryFilter
  .extend({
    format: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(["json", "jsonl", "csv"]))
      .default("json"),
  })
  .strict();

const MEDIA_TYPES = { json: "application/json", jsonl: "application/jsonl", csv: "text/csv; charset=utf-8" };

export interface Download {
  fileName: string;
  mediaType: string;
  chunks: AsyncIterable<string>;
}

type Format = keyof typeof MEDIA_TYPES;
type Writers = { suffix: string } & Record<Format, () => AsyncIterable<string>>;

/** The chain up to its present head, a page at a time, so that its length costs no memory. */
export async function exportChain(ctx: Context, input: unknown): Promise<Download> {
  const { workspace, role } = ctx.actor;
  requirePermission(role, "readAll");
  const { format, ...filter } = parseInput(exportInput, input);
  const write = await (isFiltered(filter) ? partOfChain(ctx, filter) : wholeChain(ctx));
  return {
    fileName: `${workspace}-chain${write.suffix}.${format}`,
    mediaType: MEDIA_TYPES[format],
    chunks: write[format](),
  };
}

async function wholeChain(ctx: Context): Promise<Writers> {
  const seal = await sealWithAnchors(ctx, ctx.actor.workspace);
  const pages = streamEntries(ctx.db, ctx.actor.workspace, { to: seal.head.end });
  return {
    suffix: seal.alarm ? "-unsigned" : "",
    json: () => asJson(ctx, pages, seal),
    jsonl: () => asLines(pages, sealMembers(seal)),
    csv: () => asCsv(pages),
  };
}

/** Every format says that it is not a whole chain, and none carries a checkpoint that could suggest it. */
async function partOfChain({ db, actor: { workspace } }: Context, filter: EntryFilter): Promise<Writers> {
  const range = await rangeOf(db, workspace, filter);
  const pages = streamMatches(db, workspace, { filter, range, limit: MAX_PAGE_ENTRIES });
  const notice = `"partial":true,"filter":${JSON.stringify(filter)}`;
  return {
    suffix: "-partial",
    async *json() {
      yield `{"id":${JSON.stringify(workspace)},${notice},"audit":[`;
      yield* joined(pages, entryJson);
      yield "\n]}\n";
    },
    jsonl: () => asLines(pages, notice),
    csv: () => asCsv(pages, { partial: "not a whole chain", filter: JSON.stringify(filter) }),
  };
}

/** The envelope goes out as the very text that was hashed. */
export function entryJson({ seq, arrived, envelope, prevHash, recordedBy }: Entry): string {
  const [when, prev, by] = [arrived, prevHash, recordedBy].map((text) => JSON.stringify(text));
  return `{"seq":${seq},"arrived":${when},"envelope":${envelope},"prev_hash":${prev},"recorded_by":${by}}`;
}

/** The members that vouch for the entries, or say why nothing does. */
function sealMembers({ head, checkpoint, key, alarm, anchors }: AnchoredSeal): string {
  const signed = alarm ? { checkpoint: null, unsigned: true, alarm } : { checkpoint };
  return JSON.stringify({ chain_head: head.hash, ...signed, verifier_key: key, anchors }).slice(1, -1);
}

async function* asJson(
  ctx: Context,
  pages: AsyncIterable<Entry[]>,
  seal: AnchoredSeal,
): AsyncGenerator<string> {
  const { workspace } = ctx.actor;
  yield `{"id":${JSON.stringify(workspace)},"audit":[`;
  yield* joined(pages, entryJson);
  yield '\n],"tasks":[';
  yield* joined(taskPages(ctx, seal.head.end), (task) => JSON.stringify(task));
  const roster = await ctx.db.select().from(members).where(eq(members.workspace, workspace));
  const people = roster.map(({ participant: uri, role, name }) => ({
    uri,
    type: uri.split(":")[0],
    role,
    display_name: name,
  }));
  yield `\n],"members":${JSON.stringify(people)},${sealMembers(seal)}}\n`;
}

async function* joined<T>(pages: AsyncIterable<T[]>, spell: (item: T) => string): AsyncGenerator<string> {
  let separator = "\n";
  for await (const page of pages) {
    yield separator + page.map(spell).join(",\n");
    separator = ",\n";
  }
}

/** Only what never changes about a task, since it may move on while the export is being written. */
async function* taskPages({ db, actor }: Context, end: number): AsyncGenerator<object[]> {
  for (let after = -1; ; ) {
    const remaining = and(
      eq(reviews.workspace, actor.workspace),
      gt(reviews.seq, after),
      lt(reviews.seq, end),
    );
    const page = await db
      .select({
        id: reviews.id,
        seq: reviews.seq,
        kind: reviews.tool,
        assignee: reviews.agent,
        created_at: reviews.createdAt,
      })
      .from(reviews)
      .where(firstRows(reviews.seq, remaining, 2 * MAX_PAGE_ENTRIES))
      .orderBy(asc(reviews.seq));
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last.seq;
  }
}

/** Every line is an entry. The first carries `members` too, where cutting off the end cannot remove them. */
async function* asLines(pages: AsyncIterable<Entry[]>, members: string): AsyncGenerator<string> {
  let said = false;
  for await (const page of pages) {
    const lines = page.map(entryJson);
    if (!said) lines[0] = `${lines[0]?.slice(0, -1)},${members}}`;
    said = true;
    yield `${lines.join("\n")}\n`;
  }
  if (!said) yield `{${members}}\n`;
}

/** `notes` are further columns, the same in every row, so that no sorting or copying loses them. */
async function* asCsv(
  pages: AsyncIterable<Entry[]>,
  notes: Record<string, string> = {},
): AsyncGenerator<string> {
  const columns = ["seq", "arrived", "method", "from", "recorded_by", "prev_hash", "hash", "envelope"];
  // Without the byte order mark, Excel reads UTF-8 as another encoding.
  yield toCsv([[...columns, ...Object.keys(notes)]], { bom: true });
  for await (const page of pages) {
    const rows = page.map(({ seq, arrived, envelope, prevHash, recordedBy }) => {
      const { method, params }: Envelope = JSON.parse(envelope);
      const link = linkOf(envelope, prevHash);
      return [
        seq,
        arrived,
        method,
        params.relayed_by ? `${params.from} (relayed by ${params.relayed_by})` : params.from,
        recordedBy,
        prevHash,
        link,
        envelope,
        ...Object.values(notes),
      ];
    });
    yield toCsv(rows, { escape_formulas: true });
  }
}
