import { and, eq, gte, sql } from "drizzle-orm";
import { isClosed } from "@/lib/chap/task";
import { incoming, rowsOf } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { entries, facets, members, requests, reviews, workspaces } from "@/lib/db/schema";
import { shelve } from "@/lib/db/shelve";
import { Problem } from "@/lib/problem";
import { topics } from "./changes";
import { type Book, idempotencyId } from "./draft";
import { HAS_WEBHOOKS, saveEvents } from "./outbox";
import { project } from "./projection";

/** What a command will look at, named beforehand so that a whole group of commands loads at once. */
export interface Needs {
  tasks?: readonly string[];
  participants?: readonly string[];
  idempotencyKeys?: readonly string[];
}

const CHANGING_COLUMNS = incoming(
  ...(["state", "artefact", "proposed", "digest", "requirements", "approvers", "deadline", "steps"] as const),
  ...(["run", "chap", "status", "tool", "risk", "preview", "likeness", "closedSeq"] as const),
);

/** Locks the chain's head and loads what the commands need, in one round trip. */
export async function openBook(tx: Queryable, id: string, needs: readonly Needs[]): Promise<Book> {
  const all = (kind: keyof Needs): string[] => [...new Set(needs.flatMap((each) => each[kind] ?? []))];
  const [participants, taskIds, keys] = [all("participants"), all("tasks"), all("idempotencyKeys")];

  // Postgres runs these in order, and each takes its snapshot only after the lock is ours.
  const [[locked], roles, tasks, known] = await Promise.all([
    tx
      .select({ workspace: workspaces, hasWebhooks: HAS_WEBHOOKS })
      .from(workspaces)
      .where(eq(workspaces.id, id))
      .for("no key update")
      .prepare("lock")
      .execute(),
    tx
      .select({ participant: members.participant, role: members.role })
      .from(members)
      .where(and(eq(members.workspace, id), sql`${members.participant} = any(${sql.param(participants)})`))
      .prepare("roles")
      .execute(),
    taskIds.length === 0
      ? []
      : tx
          .select()
          .from(reviews)
          .where(and(eq(reviews.workspace, id), sql`${reviews.id} = any(${sql.param(taskIds)})`))
          .prepare("tasks")
          .execute(),
    keys.length === 0
      ? []
      : tx
          .select({
            id: requests.id,
            agent: requests.agent,
            key: sql<string>`${requests.idempotencyKey}`,
            fingerprint: requests.fingerprint,
          })
          .from(requests)
          .where(
            and(
              eq(requests.workspace, id),
              sql`${requests.agent} = any(${sql.param(participants)})`,
              sql`${requests.idempotencyKey} = any(${sql.param(keys)})`,
            ),
          )
          .prepare("known_requests")
          .execute(),
  ]);
  if (!locked) throw new Problem("not_found", "There is no such workspace.");

  return {
    ...locked,
    roles: new Map(roles.map(({ participant, role }) => [participant, role])),
    tasks: new Map(tasks.map((task) => [task.id, task])),
    knownRequests: new Map(known.map((request) => [idempotencyId(request.agent, request.key), request])),
    newEntries: [],
    newFacets: [],
    newPrecedents: [],
    newRequests: [],
    newEvents: [],
    changedTasks: new Map(),
  };
}

/** Stores the entries, their projections, their news and the new head, in one round trip. */
export async function saveBook(tx: Queryable, book: Book): Promise<void> {
  const [first] = book.newEntries;
  if (!first) return;
  const { id, ...head } = book.workspace;
  const projected = [...book.changedTasks.values()].map((task) => project(id, task));

  await Promise.all([
    tx.insert(entries).select(rowsOf(entries, book.newEntries)).prepare("append").execute(),
    // There are such rows only if the chain's tail was cut off. They must not stop it from going on.
    tx
      .delete(facets)
      .where(and(eq(facets.workspace, id), gte(facets.seq, first.seq)))
      .prepare("drop_facets")
      .execute(),
    tx.insert(facets).select(rowsOf(facets, book.newFacets)).prepare("add_facets").execute(),
    tx.update(workspaces).set(head).where(eq(workspaces.id, id)).prepare("advance").execute(),
    book.newRequests.length > 0 &&
      tx.insert(requests).select(rowsOf(requests, book.newRequests)).prepare("add_requests").execute(),
    book.newPrecedents.length > 0 && tx.execute(shelve(book.newPrecedents)),
    book.newEvents.length > 0 && saveEvents(tx, id, book.newEvents),
    projected.length > 0 &&
      tx
        .insert(reviews)
        .select(rowsOf(reviews, projected))
        .onConflictDoUpdate({ target: reviews.id, set: CHANGING_COLUMNS })
        .prepare("project")
        .execute(),
  ]);
}

/** What to announce once the book has committed. */
export function changesIn({ workspace, newEntries, changedTasks }: Book): string[] {
  if (newEntries.length === 0) return [];
  const closed = [...changedTasks.values()].filter((task) => isClosed(task) && !task.run);
  return [
    topics.workspaceChanged(workspace.id),
    ...closed.map((task) => topics.reviewClosed(task.requestId)),
  ];
}
