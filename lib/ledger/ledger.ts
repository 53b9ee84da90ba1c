import { EventEmitter } from "node:events";
import { GENESIS } from "@/lib/chap/link";
import type { Database, Queryable } from "@/lib/db/client";
import { workspaces } from "@/lib/db/schema";
import { Problem } from "@/lib/problem";
import type { Changes } from "./changes";
import { type Book, Draft } from "./draft";
import { type Needs, openBook } from "./open-book";
import { changesIn, saveBook } from "./save-book";
import { WrittenHeads } from "./written";

/** Who is writing, to which chain, and with which credential. */
export interface Author {
  workspace: string;
  participant: string;
  credential: string;
}

interface Command {
  needs: Needs;
  credential: string;
  /** Runs the command and returns how to answer it, which must wait for the commit. */
  run(draft: Draft): () => void;
  fail(error: unknown): void;
}

/** These bound a transaction's memory. Commands past them go in the next one. */
const MAX_GROUP_COMMANDS = 256;
const MAX_GROUP_CHARACTERS = 8 * 1024 * 1024;

/** The one writer. Whatever it answers has committed: the entries, and the tables that follow from them. */
export class Ledger {
  readonly written = new WrittenHeads();
  /** Emits how many seconds each transaction took, from BEGIN to its commit. */
  readonly timings = new EventEmitter<{ commit: [seconds: number] }>();
  readonly #queues = new Map<string, Command[]>();

  constructor(
    private readonly db: Database,
    private readonly changes: Changes,
    private readonly clock: () => Date = () => new Date(),
  ) {}

  /**
   * Runs a command together with all the others that are waiting on this chain, in one transaction.
   * A command that throws fails alone.
   */
  write<T>(author: Author, needs: Needs, command: (draft: Draft) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#enqueue(author.workspace, {
        needs: withAuthor(needs, author),
        credential: author.credential,
        run(draft) {
          const result = command(draft);
          return () => resolve(result);
        },
        fail: reject,
      });
    });
  }

  /** Runs a command in a transaction of its own, for the rare ones that write other tables too. */
  transact<T>(
    author: Author,
    needs: Needs,
    command: (draft: Draft, tx: Queryable) => Promise<T>,
  ): Promise<T> {
    return this.#alone(author, needs, command);
  }

  /** Begins a chain, and runs the command that writes its first entries. */
  found<T>(author: Author, command: (draft: Draft, tx: Queryable) => Promise<T>): Promise<T> {
    return this.#alone(author, {}, command, async (tx) => {
      const empty = { id: author.workspace, chainLength: 0, chainHead: GENESIS, rules: [] };
      const { count } = await tx.insert(workspaces).values(empty).onConflictDoNothing();
      if (count === 0) throw new Problem("already_exists", `The workspace ${empty.id} already exists.`);
    });
  }

  #alone<T>(
    author: Author,
    needs: Needs,
    command: (draft: Draft, tx: Queryable) => Promise<T>,
    prepare?: (tx: Queryable) => Promise<void>,
  ): Promise<T> {
    return this.#commit(async (tx) => {
      await prepare?.(tx);
      const book = await openBook(tx, author.workspace, [withAuthor(needs, author)]);
      const draft = this.#draft(book, author.credential);
      const result = await command(draft, tx);
      draft.finish();
      return [book, result];
    });
  }

  #enqueue(workspace: string, command: Command): void {
    const queue = this.#queues.get(workspace);
    if (queue) return void queue.push(command);
    const fresh = [command];
    this.#queues.set(workspace, fresh);
    void this.#drain(workspace, fresh);
  }

  async #drain(workspace: string, queue: Command[]): Promise<void> {
    while (queue.length > 0) await this.#commitGroup(workspace, queue);
    this.#queues.delete(workspace);
  }

  async #commitGroup(workspace: string, queue: Command[]): Promise<void> {
    let group: Command[] | undefined;
    try {
      const answers = await this.#commit(async (tx) => {
        // Taken after BEGIN, so that those who came meanwhile ride along.
        group = queue.splice(0, MAX_GROUP_COMMANDS);
        const needs = group.map((command) => command.needs);
        const book = await openBook(tx, workspace, needs);
        const answers = this.#runGroup(book, group);
        queue.unshift(...group.splice(answers.length));
        return [book, answers];
      });
      for (const answer of answers) answer();
    } catch (error) {
      for (const command of group ?? queue.splice(0)) command.fail(error);
    }
  }

  #runGroup(book: Book, group: readonly Command[]): (() => void)[] {
    const answers: (() => void)[] = [];
    let characters = 0;
    for (const command of group) {
      if (characters > MAX_GROUP_CHARACTERS) break;
      const draft = this.#draft(book, command.credential);
      try {
        answers.push(command.run(draft));
        characters += draft.finish();
      } catch (error) {
        // A refusal waits too: "someone else has decided" is true only once that decision commits.
        answers.push(() => command.fail(error));
      }
    }
    return answers;
  }

  async #commit<T>(work: (tx: Queryable) => Promise<[Book, T]>): Promise<T> {
    const began = performance.now();
    const [book, result] = await this.db.transaction(async (tx) => {
      const done = await work(tx);
      await saveBook(tx, done[0]);
      return done;
    });
    this.timings.emit("commit", (performance.now() - began) / 1000);
    this.written.note(book);
    this.changes.publish(changesIn(book));
    return result;
  }

  #draft(book: Book, credential: string): Draft {
    return new Draft(book, credential, this.clock().toISOString());
  }
}

function withAuthor(needs: Needs, author: Author): Needs {
  return { ...needs, participants: [author.participant, ...(needs.participants ?? [])] };
}
