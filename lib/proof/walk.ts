import type { Entry, Head } from "@/lib/chap/link";
import { checkTime, reportsOtherArguments } from "./envelope-text";
import { Links } from "./links";
import { leafOf, Tree } from "./merkle";
import type { Replay } from "./replay";
import type { Fault } from "./verdict";

export interface WalkOptions {
  /** Where to take up a chain whose beginning is not read again: its tree so far, and its last link. */
  from?: { tree: Tree; hash: string; length?: number; differing?: number };
  /** The lengths at which to note how the chain stood. */
  marks?: readonly number[];
  replay?: Replay;
  /** Another coordinator's log, of which we know only the links. */
  foreign?: boolean;
}

/** What a walk found of sound entries that make up one node of the tree. */
export interface Stretch {
  start: Head;
  end: Head;
  root: string;
  differing: number;
}

/** One pass over a chain's entries, in order, which gathers all that the checks need and keeps no entry. */
export class Walk {
  readonly start: number;
  readonly links: Links;
  readonly tree: Tree;
  readonly marks: Map<number, { root: string; hash: string } | undefined>;
  readonly replay: Replay | undefined;
  readonly foreign: boolean;
  timeFault: Fault | undefined;
  /** The calls that ran with other arguments than were approved. */
  differing: number;

  constructor({ from, marks = [], replay, foreign = false }: WalkOptions = {}) {
    this.tree = from?.tree ?? new Tree();
    this.start = from?.length ?? this.tree.size;
    this.differing = from?.differing ?? 0;
    this.links = new Links(from && { length: this.start, hash: from.hash });
    this.marks = new Map(marks.map((length) => [length, undefined]));
    this.replay = foreign ? undefined : replay;
    this.foreign = foreign;
    this.#mark();
  }

  /** Takes the next entry, or the reason why it could not be read. */
  add(entry: Entry | Fault): void {
    const link = this.links.add(entry);
    if (!link || "code" in entry || this.foreign) return;
    this.tree.append(leafOf(entry, link));
    this.timeFault ??= checkTime(entry);
    if (reportsOtherArguments(entry)) this.differing++;
    this.replay?.add(entry, link);
    this.#mark();
  }

  /** Takes a stretch in place of its entries. False, and nothing changed, where it needs the entries themselves. */
  leap({ start, end, root, differing }: Stretch): boolean {
    const width = end.length - start.length;
    const passesMark = [...this.marks.keys()].some((mark) => start.length < mark && mark < end.length);
    if (this.replay || passesMark || start.length % width !== 0 || !this.links.leap(start, end)) return false;
    this.tree.append(root, width);
    this.differing += differing;
    this.#mark();
    return true;
  }

  #mark(): void {
    const { length, hash } = this.links;
    if (this.marks.has(length)) this.marks.set(length, { root: this.tree.root, hash });
  }
}
