import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Database } from "@/lib/db/client";
import { readChains, requestsClosedSince } from "./progress";

const CHANNEL = "countersign";
/** Keeps a payload under NOTIFY's 8,000 bytes. */
const TOPICS_PER_NOTICE = 80;
const CATCH_UP_MS = 500;
const RELISTEN_MS = 1000;

/** What can be waited for. */
export const topics = {
  /** An entry was appended, or the alarm was raised. */
  workspaceChanged: (workspace: string): string => workspace,
  releasesResumed: (workspace: string): string => `${workspace}/resumed`,
  /** At least once for each of the request's reviews. */
  reviewClosed: (requestId: string): string => requestId,
};

/** Tells waiters that something has committed. This only shortens a wait: the waiter then reads the rows. */
export class Changes {
  readonly #emitter = new EventEmitter().setMaxListeners(0);
  readonly #origin = randomUUID();
  #relay: ((payload: string) => void) | undefined;

  subscribe(topic: string, listener: () => void): () => void {
    this.#emitter.on(topic, listener);
    return () => this.#emitter.off(topic, listener);
  }

  publish(changed: readonly string[]): void {
    this.#emit(changed);
    for (let start = 0; this.#relay && start < changed.length; start += TOPICS_PER_NOTICE) {
      this.#relay([this.#origin, ...changed.slice(start, start + TOPICS_PER_NOTICE)].join(" "));
    }
  }

  /** Exchanges changes with the other servers on the same database. */
  async share(db: Database, onError: (error: unknown) => void): Promise<void> {
    // A notice is lost if its sender dies just after the commit, or its listener is cut off.
    const catchUp = await followChains(db);
    db.every(CATCH_UP_MS, () => catchUp().then((changed) => this.#emit(changed), onError));
    // The mark of a pooler in transaction mode, through which nobody can listen.
    if (!db.$client.options.prepare) return;

    const listener = db.aside({
      onnotify: (_, payload) => {
        const [origin, ...changed] = payload.split(" ");
        if (origin !== this.#origin) this.#emit(changed);
      },
    });
    const listen = () => listener`listen ${listener(CHANNEL)}`;
    await listen();
    // Saying it again finds a connection that has fallen silent, and opens the next.
    db.every(RELISTEN_MS, () => listen().catch(onError));
    this.#relay = (payload) => void db.$client.notify(CHANNEL, payload).catch(onError);
  }

  #emit(changed: readonly string[]): void {
    for (const topic of changed) this.#emitter.emit(topic);
  }
}

/** Returns how to learn, from the tables, the topics of all that has changed since it was last asked. */
async function followChains(db: Database): Promise<() => Promise<string[]>> {
  let seen = await readChains(db);
  return async () => {
    const before = seen;
    const now = await readChains(db);
    const moved = [...now.values()].filter((chain) => !isDeepStrictEqual(chain, before.get(chain.id)));
    const since = moved.map(({ id }) => ({ id, length: before.get(id)?.length ?? 0 }));
    const closed = await requestsClosedSince(db, since);
    seen = now;
    return [
      ...moved.map(({ id }) => topics.workspaceChanged(id)),
      ...moved.filter(({ stopped }) => !stopped).map(({ id }) => topics.releasesResumed(id)),
      ...closed.map(topics.reviewClosed),
    ];
  };
}
