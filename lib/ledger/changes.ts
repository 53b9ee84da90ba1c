import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Database } from "@/lib/db/client";

const CHANNEL = "countersign";
/** Keeps a payload under NOTIFY's 8,000 bytes. */
const TOPICS_PER_NOTICE = 80;

/** What can be waited for. */
export const topics = {
  /** An entry was appended, or the alarm was raised. */
  workspaceChanged: (workspace: string): string => workspace,
  releasesResumed: (workspace: string): string => `${workspace}/resumed`,
  /** Once for each of the request's reviews. */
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
    for (const topic of changed) this.#emitter.emit(topic);
    for (let start = 0; this.#relay && start < changed.length; start += TOPICS_PER_NOTICE) {
      this.#relay([this.#origin, ...changed.slice(start, start + TOPICS_PER_NOTICE)].join(" "));
    }
  }

  /** Exchanges changes with the other servers on the same database. */
  async share({ $client }: Database, onError: (error: unknown) => void): Promise<void> {
    await $client.listen(CHANNEL, (payload) => {
      const [origin, ...changed] = payload.split(" ");
      if (origin !== this.#origin) for (const topic of changed) this.#emitter.emit(topic);
    });
    this.#relay = (payload) => void $client.notify(CHANNEL, payload).catch(onError);
  }
}
