import type { Approval } from "./calls.js";
import { CountersignError } from "./errors.js";

/** Carries approvals from a framework's pause to the moment at which it runs each tool. */
export class Releases {
  readonly #waiting = new Map<string, Approval[]>();

  add(tool: string, approval: Approval): void {
    const key = JSON.stringify([tool, approval.args]);
    this.#waiting.set(key, [...(this.#waiting.get(key) ?? []), approval]);
  }

  /** The latest approval of just this call. A run that was resumed some other way has none. */
  take(tool: string, args: unknown): Approval {
    const key = JSON.stringify([tool, args]);
    const approval = this.#waiting.get(key)?.pop();
    if (this.#waiting.get(key)?.length === 0) this.#waiting.delete(key);
    if (approval) return approval;
    throw new CountersignError("This call has no approval from Countersign, so it was not run.");
  }
}
