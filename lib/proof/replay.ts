import { addedRequirements, judgeSubmission, spell } from "@/lib/chap/controls";
import { type Envelope, type Method, POLICY } from "@/lib/chap/envelope";
import type { Entry } from "@/lib/chap/link";
import { judge } from "@/lib/chap/policy";
import { approvalsMissing, askedBeyondDefault, type Requirement, withAsked } from "@/lib/chap/quorum";
import { type Run, releaseOf } from "@/lib/chap/run";
import { callOf, isClosed, type Task } from "@/lib/chap/task";
import { transition } from "@/lib/chap/transition";
import { isProblem, Problem } from "@/lib/problem";
import { readEnvelope } from "./read-envelope";
import { Runs } from "./runs";
import { Standing } from "./standing";
import { TaskShelf } from "./task-shelf";
import { type Fault, fault } from "./verdict";

/** What the rules made of the last entry, which the very next one must record. */
interface Sequel {
  method: Method;
  from: string;
  taskId: string;
  requirements?: Requirement[];
}

/** For a caller that has its own copy of the state, to compare. */
export interface ReplayListener {
  /** `task` is as the entry leaves it. An entry about a call that has closed comes with none. */
  onEntry(entry: Entry, envelope: Envelope, task?: Task): void;
  onClosed(task: Task): void;
  onOutcome(taskId: string, run: Run): void;
}

/**
 * Runs a chain through the state machine that wrote it, and holds each call to the rules of its time.
 * A call is forgotten once it has closed, but for a mark if it may yet be claimed.
 */
export class Replay {
  readonly standing = new Standing();
  readonly open = new TaskShelf();
  readonly runs = new Runs();
  calls = 0;
  relayed = false;
  /** The last entry at which the operator cleared the alarm. */
  clearedAt: number | undefined;
  #workspace: string | undefined;
  #sequel: Sequel | undefined;
  #next = 0;
  #fault: Fault | undefined;

  constructor(private readonly listener?: ReplayListener) {}

  add(entry: Entry, link: string): void {
    if (this.#fault) return;
    this.#next = entry.seq + 1;
    try {
      this.#fault = this.#take(entry, link, readEnvelope(entry));
    } catch (error) {
      this.#fault = refusalOf(entry, error);
    }
  }

  /** The first fault, supposing that the chain ends here. */
  get fault(): Fault | undefined {
    return this.#fault ?? (this.#sequel && sequelMissing(this.#next, this.#sequel));
  }

  #take(entry: Entry, link: string, envelope: Envelope): Fault | undefined {
    const { seq, arrived } = entry;
    const { method, params } = envelope;
    this.#workspace ??= params.workspace;
    if (params.workspace !== this.#workspace || (method === "workspace.create") !== (seq === 0)) {
      throw new Problem("not_found", "A chain opens with its workspace, and holds no other.");
    }
    if (!this.standing.permits(envelope))
      throw new Problem("forbidden", `${params.from} had no right to ${method}.`);
    this.standing.apply(envelope);
    if (method === "countersign.clear_alarm") this.clearedAt = seq;

    const sequel = this.#sequel;
    this.#sequel = undefined;
    const taskId = "task_id" in params ? params.task_id : undefined;
    if (sequel && (method !== sequel.method || params.from !== sequel.from || taskId !== sequel.taskId)) {
      return sequelMissing(seq, sequel);
    }
    if (!sequel && params.from === POLICY && method.startsWith("decide.")) {
      return ruleIgnored(seq, "no rule made this decision");
    }
    const before = taskId === undefined ? undefined : this.open.get(taskId);
    const senderRole = this.standing.roles.get(params.from);
    const at = { seq, arrived, link, senderRole, stopped: this.standing.controls.stop !== null };

    // These may well be about a call that has closed, and is forgotten.
    if (method === "countersign.refused") return void this.listener?.onEntry(entry, envelope, before);
    if (method === "countersign.claim" || method === "countersign.outcome") {
      const run = this.runs.take(envelope, at);
      if (run.outcome) this.listener?.onOutcome(params.task_id, run);
      return void this.listener?.onEntry(entry, envelope);
    }

    if (taskId !== undefined && !before)
      throw new Problem("not_pending", "It is about no call that was open.");
    const task = transition(before, envelope, at);
    this.listener?.onEntry(entry, envelope, task);
    if (!task) return undefined;

    const opens =
      task.state === "review_requested" && before?.state !== "review_requested" && params.from === task.agent;
    let objection: string | undefined;
    if (!before) this.calls++;
    else if (task.relay) this.relayed = true;
    else if (method === "decide.override") objection = this.#judgeChange(task, params.from);
    else if (opens) objection = this.#judgeSubmission(task, arrived);
    else if (sequel?.requirements) objection = compare(task.requirements, sequel.requirements);
    this.#file(task);
    return objection ? ruleIgnored(seq, objection) : undefined;
  }

  #judgeSubmission(task: Task, now: string): string | undefined {
    const asked = askedBeyondDefault(task.chap);
    const needsPerson = task.wants === "result" || asked.length > 0;
    const ruling = judgeSubmission(this.standing.controls, task.agent, callOf(task.artefact), needsPerson);
    if (ruling.action !== "review") {
      const method = ruling.action === "allow" ? "decide.approve" : "decide.reject";
      this.#sequel = { method, from: POLICY, taskId: task.id };
    } else if (ruling.expiresIn !== undefined) {
      const inTime = task.deadline && Date.parse(task.deadline) <= Date.parse(now) + ruling.expiresIn * 1000;
      if (!inTime) return "they set an earlier deadline";
    }
    return compare(task.requirements, withAsked(ruling.requirements, asked));
  }

  #judgeChange(task: Task, editor: string): string | undefined {
    const ruling = judge(this.standing.controls.rules, task.agent, callOf(task.artefact));
    if (ruling.action === "deny") return "they deny the changed call";
    const requirements = [...task.requirements, ...addedRequirements(task, ruling)];
    if (approvalsMissing(requirements, task.approvers) > 0) {
      this.#sequel = { method: "review.request", from: editor, taskId: task.id, requirements };
    }
    return undefined;
  }

  #file(task: Task): void {
    if (this.#sequel || !isClosed(task)) {
      this.open.set(task);
    } else {
      this.open.delete(task.id);
      const release = releaseOf(task);
      if (release) this.runs.release(task.id, release);
      this.listener?.onClosed(task);
    }
  }
}

/** Anything but a refusal comes of a value that no writer of ours produces. */
export function refusalOf({ seq }: Entry, error: unknown): Fault {
  if (!isProblem(error) || error.code === "invalid_input") {
    const cause = isProblem(error) ? ` ${error.message}` : "";
    return fault("entry_malformed", seq, `Entry ${seq} is not one that Countersign writes.${cause}`);
  }
  const code = error.code === "forbidden" ? "not_authorised" : "step_refused";
  return fault(code, seq, `Entry ${seq} would have been refused: ${error.message}`);
}

function compare(recorded: Requirement[], ruled: Requirement[]): string | undefined {
  // Sets, since a change may repeat a requirement that the call already had.
  const [have, want] = [new Set(recorded.map(spell)), new Set(ruled.map(spell))];
  const same = have.size === want.size && [...want].every((requirement) => have.has(requirement));
  return same ? undefined : "they asked for other approvals";
}

function sequelMissing(seq: number, { method, from }: Sequel): Fault {
  return ruleIgnored(seq, `they called for ${method} from ${from} here`);
}

function ruleIgnored(seq: number, how: string): Fault {
  return fault("rule_ignored", seq, `Entry ${seq} goes against the rules of its time: ${how}.`);
}
