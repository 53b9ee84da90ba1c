import type { Head } from "@/lib/chap/link";
import type { Book } from "./draft";

/** Bounds the memory while nothing is being signed. */
const MAX_HEADS = 1000;

/**
 * The heads that this process has committed and the signer has not yet covered. They are in memory, so
 * whoever rewrites the database between two checkpoints cannot make them agree.
 */
export class WrittenHeads {
  readonly #heads = new Map<string, Head[]>();

  note({ workspace, newEntries: [first] }: Book): void {
    if (!first) return;
    const heads = this.#heads.get(workspace.id) ?? [];
    // A link vouches for all before it, so a head that was built on directly need not be kept.
    if (heads.at(-1)?.hash === first.prevHash) heads.pop();
    if (heads.length < MAX_HEADS) heads.push({ length: workspace.chainLength, hash: workspace.chainHead });
    this.#heads.set(workspace.id, heads);
  }

  of(workspace: string): Head[] {
    return [...(this.#heads.get(workspace) ?? [])];
  }

  forget(workspace: string, settled: readonly Head[]): void {
    const left = this.of(workspace).filter((head) => !settled.includes(head));
    if (left.length > 0) this.#heads.set(workspace, left);
    else this.#heads.delete(workspace);
  }
}
