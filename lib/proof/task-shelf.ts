import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Task } from "@/lib/chap/task";

const MAX_LOOSE_TASKS = 2048;
const TASKS_PER_BOX = 64;

/** The calls that are still open. Those that have waited longest are compressed, so a backlog costs little. */
export class TaskShelf {
  readonly #loose = new Map<string, Task>();
  readonly #boxes = new Map<string, Uint8Array>();
  /** A backlog is mostly decided in order, so the next call is likely to be in the same box. */
  #opened: { box: Uint8Array; tasks: Task[] } | undefined;

  get(id: string): Task | undefined {
    const box = this.#boxes.get(id);
    if (!box) return this.#loose.get(id);
    if (this.#opened?.box !== box) this.#opened = { box, tasks: JSON.parse(strFromU8(inflateSync(box))) };
    return this.#opened.tasks.find((task) => task.id === id);
  }

  set(task: Task): void {
    this.#boxes.delete(task.id);
    this.#loose.set(task.id, task);
    if (this.#loose.size <= MAX_LOOSE_TASKS) return;

    const oldest = [...this.#loose.values()].slice(0, TASKS_PER_BOX);
    const box = deflateSync(strToU8(JSON.stringify(oldest)), { level: 1 });
    for (const { id } of oldest) {
      this.#loose.delete(id);
      this.#boxes.set(id, box);
    }
  }

  delete(id: string): void {
    if (!this.#loose.delete(id)) this.#boxes.delete(id);
  }

  ids(): string[] {
    return [...this.#boxes.keys(), ...this.#loose.keys()];
  }
}
