import { randomUUID } from "node:crypto";
import { canonicalizeWithinLimits } from "@/lib/chap/canonical";
import { controlsFrom } from "@/lib/chap/controls";
import type { Envelope, Method, Methods, Role, Sender } from "@/lib/chap/envelope";
import { linkOf } from "@/lib/chap/link";
import type { Task } from "@/lib/chap/task";
import { transition } from "@/lib/chap/transition";
import type { NewMemory } from "@/lib/db/memories";
import type { entries, requests, workspaces } from "@/lib/db/schema";
import { type FacetRow, facetsOf } from "./facets";
import { type Event, eventsOf } from "./outbox";
import { type Hints, precedentOf } from "./precedents";

export type Workspace = typeof workspaces.$inferSelect;
export type RequestRow = typeof requests.$inferInsert;
export type KnownRequest = Pick<RequestRow, "id" | "fingerprint">;

/** A workspace as it stands under the lock, with whatever has been added but not yet stored. */
export interface Book {
  workspace: Workspace;
  hasWebhooks: boolean;
  roles: Map<string, Role>;
  tasks: Map<string, Task>;
  /** By `idempotencyId`. */
  knownRequests: Map<string, KnownRequest>;
  newEntries: (typeof entries.$inferInsert)[];
  newFacets: FacetRow[];
  newPrecedents: NewMemory[];
  newRequests: RequestRow[];
  newEvents: Event[];
  changedTasks: Map<string, Task>;
}

export function idempotencyId(agent: string, key: string): string {
  return `${agent} ${key}`;
}

/** One command's changes. They reach the book only through `finish`, so a refusal leaves no trace. */
export class Draft {
  /** What else is known of the call that is being decided. Its precedent can be found by these words too. */
  hints: Hints = [];
  readonly #book: Book;
  readonly #recordedBy: string;
  readonly #entries: Book["newEntries"] = [];
  readonly #facets: FacetRow[] = [];
  readonly #precedents: NewMemory[] = [];
  readonly #requests: RequestRow[] = [];
  readonly #tasks = new Map<string, Task>();
  #workspace: Workspace;

  constructor(
    book: Book,
    recordedBy: string,
    readonly now: string,
  ) {
    this.#book = book;
    this.#recordedBy = recordedBy;
    this.#workspace = book.workspace;
  }

  get workspace(): Readonly<Workspace> {
    return this.#workspace;
  }

  roleOf(participant: string): Role | undefined {
    return this.#book.roles.get(participant);
  }

  task(id: string): Task | undefined {
    return this.#tasks.get(id) ?? this.#book.tasks.get(id);
  }

  knownRequest(agent: string, idempotencyKey: string): KnownRequest | undefined {
    return this.#book.knownRequests.get(idempotencyId(agent, idempotencyKey));
  }

  addRequest(request: RequestRow): void {
    this.#requests.push(request);
  }

  /** Adds an entry, if the state machine takes it. For a method that is about a task, returns the task. */
  append<M extends Method>(method: M, from: string, params: Methods[M] & Omit<Sender, "from">): TaskAfter<M> {
    const { id: workspace, chainLength: seq, chainHead: prevHash, stop } = this.#workspace;
    const arrived = this.now;
    const full = { ...params, workspace, from, ts: arrived };
    const envelope = { jsonrpc: "2.0", id: randomUUID(), method, params: full } as Envelope;
    const text = canonicalizeWithinLimits(envelope);
    const link = linkOf(text, prevHash);

    const before = "task_id" in envelope.params ? this.task(envelope.params.task_id) : undefined;
    const moment = { seq, arrived, link, senderRole: this.roleOf(from), stopped: stop !== null };
    const task = transition(before, envelope, moment);

    if (task && task !== before) this.#tasks.set(task.id, task);
    const recordedBy = this.#recordedBy;
    this.#entries.push({ workspace, seq, arrived, envelope: text, prevHash, recordedBy, taskId: task?.id });
    this.#facets.push(facetsOf(seq, envelope, task));
    const precedent = before && task && precedentOf(envelope, before, task, this.hints);
    if (precedent) this.#precedents.push(precedent);
    this.#workspace = {
      ...this.#workspace,
      ...controlsFrom(envelope),
      chainLength: seq + 1,
      chainHead: link,
    };
    return task as TaskAfter<M>;
  }

  /** Hands the changes to the book, and returns their size in characters. */
  finish(): number {
    const book = this.#book;
    book.workspace = this.#workspace;
    book.newEntries.push(...this.#entries);
    book.newFacets.push(...this.#facets);
    book.newPrecedents.push(...this.#precedents);
    for (const [id, task] of this.#tasks) {
      if (book.hasWebhooks)
        book.newEvents.push(...eventsOf(book.workspace.id, this.now, book.tasks.get(id), task));
      book.tasks.set(id, task);
      book.changedTasks.set(id, task);
    }
    for (const request of this.#requests) {
      book.newRequests.push(request);
      if (request.idempotencyKey) {
        book.knownRequests.set(idempotencyId(request.agent, request.idempotencyKey), request);
      }
    }
    return this.#entries.reduce((size, entry) => size + entry.envelope.length, 0);
  }
}

export type TaskAfter<M extends Method> = Methods[M] extends { task_id: string } | { input: unknown }
  ? Task
  : undefined;
