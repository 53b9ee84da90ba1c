import { randomUUID } from "node:crypto";
import type { RequestView } from "@/lib/reviews/views";
import { Connection } from "./connection";
import type { Cast } from "./stage";

const TOOLS = {
  transfer: {
    description: "Send money to an account.",
    parameters: {
      type: "object",
      properties: { amount: { type: "integer" }, to: { type: "string" }, note: { type: "string" } },
      required: ["amount", "to"],
    },
  },
};

let calls = 0;

/** Other arguments for each call, with payees that recur. */
export function nextArguments(note?: string): { amount: number; to: string; note?: string } {
  calls++;
  return { amount: 100 + (calls % 9001), to: `acct-${calls % 5003}`, note };
}

/** An agent and its reviewer, on one connection. */
export class Caller extends Connection {
  constructor(private readonly cast: Cast) {
    super(new URL(cast.url));
  }

  submit(note?: string): Promise<RequestView> {
    const approvals = [{ tool_name: "transfer", args: nextArguments(note), tool_call_id: "c1" }];
    const body = { approvals, tools: TOOLS, run_id: randomUUID() };
    return this.send(this.cast.agent.key, "/api/v1/requests", body, `idempotency-key: ${randomUUID()}\r\n`);
  }

  async edit({ reviews: [review] }: RequestView): Promise<void> {
    const change = { args: { ...review?.args, amount: 50 }, rationale: "Above the limit", tags: ["limit"] };
    const decision = { decision: "edit", digest: review?.digest, ...change };
    await this.send(this.cast.person.key, `/api/v1/reviews/${review?.id}/decision`, decision);
  }

  async collect({ id }: RequestView): Promise<RequestView> {
    const request = await this.send<RequestView>(this.cast.agent.key, `/api/v1/requests/${id}?wait=60`);
    if (!request.results) throw new Error("No results came.");
    return request;
  }

  /** One call submitted, edited and fetched: three requests, and four entries on disk. */
  async cycle(note?: string): Promise<RequestView> {
    const submitted = await this.submit(note);
    await this.edit(submitted);
    return this.collect(submitted);
  }

  /** The same, and then claimed and reported, as the clients do. */
  async cycleAndRun(): Promise<void> {
    const [review] = (await this.cycle()).reviews;
    const [{ key }, path] = [this.cast.agent, `/api/v1/reviews/${review?.id}`];
    await this.send(key, `${path}/claim`, { claimant: randomUUID() });
    await this.send(key, `${path}/outcome`, { status: "succeeded", args: review?.args });
  }

  /** The same four entries as a cycle, an envelope at a time. */
  async cycleOverChap(note?: string): Promise<void> {
    const { agent, person } = this.cast;
    const artefact = { tool: "transfer", args: nextArguments(note), tool_call_id: "c1" };
    const { task_id } = await this.#chap(agent, "task.create", {
      assignee: agent.participant,
      kind: "transfer",
      input: artefact,
    });
    await this.#chap(agent, "task.complete", { task_id, output: artefact });
    await this.#chap(agent, "review.request", { task_id, artefact, to: person.participant });
    const diff = [{ op: "replace", path: "/args/amount", value: 50 }];
    await this.#chap(person, "decide.override", { task_id, diff, rationale: "Above the limit" });
  }

  async #chap(
    { key, participant }: Cast["agent"],
    method: string,
    own: object,
  ): Promise<{ task_id: string }> {
    const params = { workspace: this.cast.workspace, from: participant, ...own };
    type Answer = { result: { task_id: string }; error?: Error };
    const { result, error } = await this.send<Answer>(key, "/chap", {
      jsonrpc: "2.0",
      id: 1,
      method,
      params,
    });
    if (error) throw new Error(error.message);
    return result;
  }
}

/** Runs `work` with so many callers, and closes them afterwards. */
export async function withCallers<T>(
  cast: Cast,
  count: number,
  work: (callers: [Caller, ...Caller[]]) => Promise<T>,
): Promise<T> {
  const callers = Array.from({ length: count }, () => new Caller(cast)) as [Caller, ...Caller[]];
  try {
    return await work(callers);
  } finally {
    for (const caller of callers) caller.close();
  }
}
