import { sql } from "drizzle-orm";
import { isClosed } from "@/lib/chap/task";
import type { Queryable } from "@/lib/db/client";
import { shelve } from "@/lib/db/memories";
import { entries, facets, requests, reviews } from "@/lib/db/schema";
import { inserter, statement } from "@/lib/db/statement";
import { stringifyJson } from "@/lib/json/value";
import { topics } from "./changes";
import type { Book } from "./draft";
import { saveEvents } from "./outbox";
import { project } from "./projection";

const { placeholder } = sql;

const [append, addFacets, addRequests] = [inserter(entries), inserter(facets), inserter(requests)];
const saveReviews = inserter(reviews, [
  ...(["state", "artefact", "proposed", "digest", "requirements", "approvers", "deadline", "steps"] as const),
  ...(["run", "chap", "status", "tool", "risk", "preview", "likeness", "closedSeq"] as const),
]);
// There are facets past the old head only if the chain's tail was cut off. They must not stop it from going on.
const advance = statement(sql`
  with cleared as (delete from facets where workspace = ${placeholder("id")} and seq >= ${placeholder("from")})
  update workspaces
  set chain_length = ${placeholder("chainLength")}, chain_head = ${placeholder("chainHead")},
    rules = ${placeholder("rules")}, stop = ${placeholder("stop")}
  where id = ${placeholder("id")}`);

/** Stores the entries, their projections, their news and the new head, in one round trip. */
export async function saveBook(tx: Queryable, book: Book): Promise<void> {
  const [first] = book.newEntries;
  if (!first) return;
  const { id, rules, stop } = book.workspace;

  await Promise.all([
    advance(tx, {
      ...book.workspace,
      from: first.seq,
      rules: stringifyJson(rules),
      stop: stop && JSON.stringify(stop),
    }),
    append(tx, book.newEntries),
    addFacets(tx, book.newFacets),
    addRequests(tx, book.newRequests),
    saveReviews(
      tx,
      [...book.changedTasks.values()].map((task) => project(id, task)),
    ),
    book.newPrecedents.length > 0 && shelve(tx, book.newPrecedents),
    book.newEvents.length > 0 && saveEvents(tx, id, book.newEvents),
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
