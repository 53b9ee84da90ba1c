import { sql } from "drizzle-orm";
import type { Role } from "@/lib/chap/envelope";
import type { Queryable } from "@/lib/db/client";
import { workspaces } from "@/lib/db/schema";
import { rowReader, statement } from "@/lib/db/statement";
import { Problem } from "@/lib/problem";
import { type Book, idempotencyId, type KnownRequest } from "./draft";
import { readReview } from "./projection";

/** What a command will look at, named beforehand so that a whole group of commands loads at once. */
export interface Needs {
  tasks?: readonly string[];
  participants?: readonly string[];
  idempotencyKeys?: readonly string[];
}

type Asked = { workspace: string } & { [Kind in keyof Needs]-?: string[] };

const [workspace, participants] = [sql.placeholder("workspace"), sql.placeholder("participants")];

const lock = statement<Asked>(sql`
  select *, exists (select from webhooks where workspace = workspaces.id) as has_webhooks
  from workspaces where id = ${workspace} for no key update`);
const findRoles = statement<Asked, { participant: string; role: Role }>(sql`
  select participant, role from members where workspace = ${workspace} and participant = any(${participants})`);
// By id alone. Without statistics, Postgres would rather read all of the workspace's reviews by another index.
const findTasks = statement<Asked>(sql`select * from reviews where id = any(${sql.placeholder("tasks")})`);
const findRequests = statement<Asked, KnownRequest & { agent: string; key: string }>(sql`
  select found.* from unnest(${participants}::text[]) as sender, unnest(${sql.placeholder("idempotencyKeys")}::text[]) as key,
  lateral (
    select id, agent, key, fingerprint from requests
    where workspace = ${workspace} and agent = sender and idempotency_key = key offset 0) as found`);

const readWorkspace = rowReader(workspaces);

/** Locks the chain's head and loads what the commands need, in one round trip. */
export async function openBook(tx: Queryable, id: string, needs: readonly Needs[]): Promise<Book> {
  const all = (kind: keyof Needs): string[] => [...new Set(needs.flatMap((each) => each[kind] ?? []))];
  const asked = {
    workspace: id,
    participants: all("participants"),
    tasks: all("tasks"),
    idempotencyKeys: all("idempotencyKeys"),
  };

  // Postgres runs these in order, and each takes its snapshot only after the lock is ours.
  const [[locked], roles, tasks, known] = await Promise.all([
    lock(tx, asked),
    findRoles(tx, asked),
    asked.tasks.length > 0 ? findTasks(tx, asked) : [],
    asked.idempotencyKeys.length > 0 ? findRequests(tx, asked) : [],
  ]);
  if (!locked) throw new Problem("not_found", "There is no such workspace.");

  const ours = tasks.map(readReview).filter((task) => task.workspace === id);
  return {
    workspace: readWorkspace(locked),
    hasWebhooks: locked.has_webhooks === true,
    roles: new Map(roles.map(({ participant, role }) => [participant, role])),
    tasks: new Map(ours.map((task) => [task.id, task])),
    knownRequests: new Map(known.map((request) => [idempotencyId(request.agent, request.key), request])),
    newEntries: [],
    newFacets: [],
    newPrecedents: [],
    newRequests: [],
    newEvents: [],
    changedTasks: new Map(),
  };
}
