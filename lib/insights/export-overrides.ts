import { sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import { entryFilter, rangeOf } from "@/lib/audit/entry-filter";
import type { Download } from "@/lib/audit/export-chain";
import { follow, type ShownCall } from "@/lib/audit/follow-call";
import { streamMatches } from "@/lib/audit/search-entries";
import type { Call, Envelope } from "@/lib/chap/envelope";
import type { Context } from "@/lib/context";
import { entries } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { stringifyJson } from "@/lib/json/value";
import { type StoredEntry, streamEntries } from "@/lib/ledger/read";

/** Their calls are held in memory together, and each may run to a megabyte. */
const OVERRIDES_AT_A_TIME = 50;

export const overridesFilter = entryFilter.omit({ method: true }).strict();

/** A line for each edit or answer that the filter picks: before, after and why, from the entries alone. */
export async function exportOverrides(ctx: Context, input: unknown): Promise<Download> {
  const { workspace, role } = ctx.actor;
  requirePermission(role, "readAll");
  const filter = { ...parseInput(overridesFilter, input), method: "decide.override" };
  const range = await rangeOf(ctx.db, workspace, filter);

  async function* chunks(): AsyncGenerator<string> {
    for await (const page of streamMatches(ctx.db, workspace, {
      filter,
      range,
      limit: OVERRIDES_AT_A_TIME,
    })) {
      yield* linesFor(ctx, page);
    }
  }
  return { fileName: `${workspace}-overrides.jsonl`, mediaType: "application/jsonl", chunks: chunks() };
}

/** An override holds only a patch, so each call is followed from its start. */
async function* linesFor({ db, actor }: Context, overrides: StoredEntry[]): AsyncGenerator<string> {
  const wanted = new Set(overrides.map((entry) => entry.seq));
  const where = sql`${entries.taskId} = any(${sql.param(overrides.map((entry) => entry.taskId))})`;
  const calls = new Map<string | null, { agent: string; shown: ShownCall }>();

  for await (const page of streamEntries(db, actor.workspace, { where, to: Math.max(...wanted) + 1 })) {
    for (const { seq, taskId, envelope: text } of page) {
      const envelope: Envelope = JSON.parse(text);
      const { method, params } = envelope;
      const agent = "assignee" in params ? params.assignee : (calls.get(taskId)?.agent ?? "");
      const before = calls.get(taskId)?.shown;
      const shown = follow(before, envelope);
      if (shown) calls.set(taskId, { agent, shown });
      if (method === "decide.override" && wanted.has(seq) && before && shown)
        yield lineFor(seq, envelope, agent, before.call, shown.call);
    }
  }
}

function lineFor(
  seq: number,
  { params }: Envelope<"decide.override">,
  agent: string,
  before: Call,
  after: Call,
): string {
  const { tool, args, result } = after;
  const isEdit = result === undefined;
  const record = {
    ...{
      seq,
      task_id: params.task_id,
      at: params.ts,
      by: params.from,
      relayed_by: params.relayed_by,
      agent,
      tool,
    },
    ...{ decision: isEdit ? "edit" : "answer", before: before.args, after: args, result },
    rationale: params.rationale,
    tags: params.tags ?? [],
    intent_preserved: isEdit ? (params.intent_preserved ?? null) : null,
  };
  return `${stringifyJson(record)}\n`;
}
