import { type PGlite, protocol } from "@electric-sql/pglite";
import { maintain } from "./maintenance";
import { endsIdle } from "./wire";

const MAINTENANCE_INTERVAL_MS = 2000;

/** PGlite's only session, which clients use one after another and maintenance borrows between transactions. */
export class Session {
  readonly #cluster: PGlite;
  readonly #timer: NodeJS.Timeout;
  #queue: Promise<unknown> = Promise.resolve();
  #idle = true;
  #usedSinceMaintenance = true;
  #maintenanceDue = false;

  constructor(cluster: PGlite) {
    this.#cluster = cluster;
    this.#timer = setInterval(() => {
      this.#maintenanceDue = this.#usedSinceMaintenance;
      this.#enqueue(() => this.#maintainIfDue());
    }, MAINTENANCE_INTERVAL_MS);
  }

  /** Runs a client's messages and returns the replies. */
  exchange(messages: Buffer[]): Promise<Buffer[]> {
    return this.#enqueue(async () => {
      const replies: Buffer[] = [];
      for (const message of messages) {
        // Under steady load the timer may never find the session idle.
        await this.#maintainIfDue();
        const reply = await this.#run(message);
        this.#idle = endsIdle(message, reply);
        this.#usedSinceMaintenance = true;
        replies.push(reply);
      }
      return replies;
    });
  }

  /** Undoes whatever a client left behind, as the end of a real connection would. */
  reset(): Promise<void> {
    const { query, sync } = protocol.serialize;
    return this.#enqueue(async () => {
      // Sync alone would commit half a pipeline; after an error, everything before Sync is ignored.
      for (const message of [query("rollback"), sync(), query("rollback"), query("discard all")]) {
        await this.#run(message);
      }
      this.#idle = true;
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.reset();
    await this.#cluster.close();
  }

  async #run(message: Uint8Array): Promise<Buffer> {
    const chunks: Buffer[] = [];
    // Each chunk is a view of memory that Postgres is about to reuse, so it is copied.
    const onRawData = (chunk: Uint8Array) => chunks.push(Buffer.from(chunk));
    await this.#cluster.execProtocolRawStream(message, { syncToFs: false, onRawData });
    return Buffer.concat(chunks);
  }

  async #maintainIfDue() {
    if (!this.#maintenanceDue || !this.#idle) return;
    this.#maintenanceDue = false;
    this.#usedSinceMaintenance = false;
    await maintain(this.#cluster);
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result;
    return result;
  }
}
