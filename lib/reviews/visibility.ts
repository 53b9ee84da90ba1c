import { and, eq, type SQL } from "drizzle-orm";
import { requirePermission } from "@/lib/access/permissions";
import type { Task } from "@/lib/chap/task";
import type { Actor } from "@/lib/context";
import { reviews } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";

// People see all of their workspace's calls, and an agent its own. The rest do not exist for them.

export function visibleTo(actor: Actor): SQL | undefined {
  requirePermission(actor.role, "readCalls");
  const own = actor.role === "agent" ? eq(reviews.agent, actor.participant) : undefined;
  return and(eq(reviews.workspace, actor.workspace), own);
}

export function visibleTask<T extends Task>(actor: Actor, task: T | undefined, noun = "review"): T {
  if (task && (actor.role !== "agent" || task.agent === actor.participant)) return task;
  throw new Problem("not_found", `There is no such ${noun}.`);
}

/** Anything else is no id of ours, and may not even be text that Postgres takes. */
export function checkId(id: string, noun: "review" | "request"): string {
  if (/^\w{1,64}$/.test(id)) return id;
  throw new Problem("not_found", `There is no such ${noun}.`);
}
