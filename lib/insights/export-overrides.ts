import { sql } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import { entryFilter, rangeOf } from "@/lib/audit/entry-filter";
import type { Download } from "@/lib/audit/export-chain";
import { streamMatches } from "@/lib/audit/search-entries";
import type { Artefact, Envelope } from "@/lib/chap/envelope";
import { applyPatch } from "@/lib/chap/patch";
import { callOf } from "@/lib/chap/task";
import type { Context } from "@/lib/context";
import { entries } from "@/lib/db/schema";
import { parseInput } from "@/lib/input";
import { stringifyJson } from "@/lib/json/value";
import { type StoredEntry, streamEntries } from "@/lib/ledger/read";

/** Their calls are held in memory together, and each may run to a megabyte. */
const OVERRIDES_AT_A_TIME = 50;

/** A line for each edit or answer that the filter picks: before, after and why, from the entries alone. */
export async function exportOverrides(ctx: Context, input: unknown): Promise<Download> {
  const { workspace, role } = ctx.actor;
  requirePermission(role, "readAll");
  const filter = {
    ...parseInput(entryFilter.omit({ method: true }).strict(), input),
    method: "decide.override",
  };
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
  const calls = new Map<string | null, { agent: string; artefact: Artefact }>();

  for await (const page of streamEntries(db, actor.workspace, { where, to: Math.max(...wanted) + 1 })) {
    for (const { seq, taskId, envelope: text } of page) {
      const envelope: Envelope = JSON.parse(text);
      const { method, params } = envelope;
      if (method === "task.create") calls.set(taskId, { agent: params.from, artefact: params.input });
      const call = calls.get(taskId);
      if (method !== "decide.override" || !call) continue;
      const artefact = applyPatch(call.artefact, params.diff) as Artefact;
      calls.set(taskId, { ...call, artefact });
      if (wanted.has(seq)) yield lineFor(seq, envelope, call.agent, call.artefact, artefact);
    }
  }
}

function lineFor(
  seq: number,
  { params }: Envelope<"decide.override">,
  agent: string,
  before: Artefact,
  after: Artefact,
): string {
  const { tool, args, result } = callOf(after);
  const isEdit = result === undefined;
  const record = {
    ...{ seq, task_id: params.task_id, at: params.ts, by: params.from, agent, tool },
    ...{ decision: isEdit ? "edit" : "answer", before: callOf(before).args, after: args, result },
    rationale: params.rationale,
    tags: params.tags ?? [],
    intent_preserved: isEdit ? params.intent_preserved : null,
  };
  return `${stringifyJson(record)}\n`;
}
