import { sql } from "drizzle-orm";
import { type EventType, eventBetween } from "@/lib/chap/events";
import { highestRisk } from "@/lib/chap/quorum";
import { statusOf, type Task } from "@/lib/chap/task";
import type { Queryable } from "@/lib/db/client";
import type { News } from "@/lib/db/schema";
import { statement } from "@/lib/db/statement";

export interface Event {
  type: EventType;
  at: string;
  news: News;
}

export function eventsOf(workspace: string, at: string, before: Task | undefined, task: Task): Event[] {
  const type = eventBetween(before, task);
  if (!type) return [];
  const { id: review_id, agent, deadline, artefact, requirements, steps } = task;
  const by = type === "review.decided" ? steps.at(-1)?.by : undefined;
  const [status, risk] = [statusOf(task), highestRisk(requirements)];
  return [
    { type, at, news: { workspace, review_id, tool: artefact.tool, agent, status, risk, deadline, by } },
  ];
}

const queue = statement(sql`
  insert into deliveries (webhook, type, at, news)
  select webhooks.id, event.type, event.at, event.news::text
  from webhooks
  join json_to_recordset(${sql.placeholder("events")}) as event(type text, at timestamptz, news json)
    on event.type = any(webhooks.events)
  where webhooks.workspace = ${sql.placeholder("workspace")}`);

/** Queues each event for every webhook that wants it. */
export function saveEvents(tx: Queryable, workspace: string, events: Event[]): Promise<unknown> {
  return queue(tx, { workspace, events: JSON.stringify(events) });
}
