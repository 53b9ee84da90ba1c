import { and, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { may } from "@/lib/access/permissions";
import { verifyChain } from "@/lib/audit/verify-chain";
import type { Envelope } from "@/lib/chap/envelope";
import { entries, reviews } from "@/lib/db/schema";
import { label, parseInput } from "@/lib/input";
import { readHead, streamEntries } from "@/lib/ledger/read";
import { Problem } from "@/lib/problem";
import { visibleTo } from "@/lib/reviews/visibility";
import { type Message, optional } from "./message";

/** Past this much, an answer ends early and its `next_seq` says where to go on. */
const MAX_CHARACTERS = 8 * 1024 * 1024;

const seq = optional(z.int().min(0));
const reading = z.object({
  range: optional(z.object({ from_seq: seq, to_seq: seq })),
  filter: optional(
    z.object({
      method: optional(label(100)),
      from: optional(label(300)),
      task_id: optional(label(100)),
      outcome: optional(z.enum(["accepted", "refused"])),
    }),
  ),
});

export async function readAudit({ ctx: { db, actor }, params }: Message): Promise<object> {
  const { range, filter: { method, from, task_id, outcome } = {} } = parseInput(reading, params);
  const to = Math.min(range?.to_seq ?? Number.POSITIVE_INFINITY, (await readHead(db, actor.workspace)).end);
  // Refusals are entries like any other here, so none has CHAP's `outcome`.
  if (outcome === "refused") return { entries: [], next_seq: to };

  const ownTask = db
    .select({ id: reviews.id })
    .from(reviews)
    .where(and(eq(reviews.id, entries.taskId), visibleTo(actor)));
  const where = and(
    may(actor.role, "readAll") ? undefined : sql`${ownTask} is not null`,
    task_id === undefined ? undefined : eq(entries.taskId, task_id),
    mentions("method", method),
    mentions("from", from),
  );
  const matches = ({ method: its, params }: Envelope): boolean =>
    its === (method ?? its) && params.from === (from ?? params.from) && (!task_id || "task_id" in params);

  const found: object[] = [];
  let characters = 0;
  for await (const page of streamEntries(db, actor.workspace, { from: range?.from_seq, to, where })) {
    for (const { seq, arrived, envelope: text, prevHash, recordedBy } of page) {
      if (characters > MAX_CHARACTERS) return { entries: found, next_seq: seq, more: true };
      const envelope: Envelope = JSON.parse(text);
      if (!matches(envelope)) continue;
      found.push({ seq, arrived, envelope, prev_hash: prevHash, recorded_by: recordedBy });
      characters += text.length;
    }
  }
  return { entries: found, next_seq: to };
}

/** A first sieve, in the database. The same text could also stand inside an argument. */
function mentions(name: string, value: string | undefined): SQL | undefined {
  return value === undefined
    ? undefined
    : sql`strpos(${entries.envelope}, ${`"${name}":${JSON.stringify(value)}`}) > 0`;
}

export async function verifyAudit({ ctx }: Message): Promise<object> {
  const verdict = await verifyChain(ctx);
  if (!verdict.ok) throw new Problem("chain_broken", verdict.reason);
  const { entries: count, head } = verdict;
  return {
    status: "verified",
    ok: true,
    entries_total: count,
    entries_checked: count,
    entries_unchecked: 0,
    checked_from_seq: 0,
    chain_head: head,
  };
}
