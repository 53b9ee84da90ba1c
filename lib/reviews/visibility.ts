import { and, eq, isNull, or, type SQL } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Task } from "@/lib/chap/task";
import { isParty } from "@/lib/chap/work";
import type { Actor } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";

// People see all of their workspace's calls, and an agent its own. The rest do not exist for them.
// A relayed task is its relay's own, whichever agent it names.

export function visibleTo(actor: Actor): SQL | undefined {
  requirePermission(actor.role, "readCalls");
  const { participant: me } = actor;
  const party = or(eq(reviews.agent, me), eq(reviews.delegator, me));
  const own = actor.relay ? eq(reviews.relay, me) : and(isNull(reviews.relay), party);
  return and(eq(reviews.workspace, actor.workspace), actor.role === "agent" ? own : undefined);
}

export function visibleTask<T extends Task>(actor: Actor, task: T | undefined, noun = "review"): T {
  const { participant: me } = actor;
  const isOwn = task && (actor.relay ? task.relay === me : !task.relay && isParty(task, me));
  if (task && (actor.role !== "agent" || isOwn)) return task;
  throw new Problem("not_found", `There is no such ${noun}.`);
}

/** Anything else is no id of ours, and may not even be text that Postgres takes. */
export function checkId(id: string, noun: "review" | "request"): string {
  if (/^\w{1,64}$/.test(id)) return id;
  throw new Problem("not_found", `There is no such ${noun}.`);
}
