import { createHash } from "node:crypto";
import { type RunState, type RunToolApprovalItem, type ToolOptions, tool } from "@openai/agents";
import type { ToolCall } from "./calls.js";
import type { Countersign, ReviewOptions } from "./client.js";
import { CountersignError } from "./errors.js";
import { Releases } from "./releases.js";

type Options = ToolOptions<undefined> & { strict?: true };
type Paused = Pick<RunState<never, never>, "getInterruptions" | "approve" | "reject">;

/** Approvals for OpenAI Agents. It cannot resume with other arguments, so reviewers are offered no Edit. */
export class AgentApprovals {
  readonly #releases = new Releases();
  readonly #descriptions = new Map<string, string>();

  constructor(private readonly countersign: Countersign) {}

  /** As the SDK's own `tool`, for one that interrupts the run and then runs once at most. */
  readonly tool = ((options: Options) => {
    const execute: Options["execute"] = (input, context, details) => {
      const approval = this.#releases.take(made.name, JSON.parse(details?.toolCall?.arguments ?? "null"));
      return this.countersign.run(approval, () => options.execute(input, context, details), details?.signal);
    };
    const made = tool({
      ...options,
      name: options.name ?? options.execute.name,
      needsApproval: true,
      execute,
    });
    this.#descriptions.set(made.name, made.description);
    return made;
  }) as unknown as typeof tool;

  /**
   * Waits for a decision on each interruption, and returns the state to run again. Give a `key` that
   * names the run, and a saved state that is resumed twice finds the same reviews.
   */
  async decide<State extends Paused>(
    state: State,
    { key, signal }: Omit<ReviewOptions, "editable"> = {},
  ): Promise<State> {
    const interruptions = state.getInterruptions();
    const items = JSON.stringify([
      key,
      interruptions.map(({ rawItem }) => "callId" in rawItem && rawItem.callId),
    ]);
    const calls = interruptions.map((item) => this.#callOf(item));
    const decisions = await this.countersign.review(calls, {
      key: key && createHash("sha256").update(items).digest("hex"),
      signal,
    });

    for (const [i, item] of interruptions.entries()) {
      const decision = decisions[i];
      if (decision?.approved) {
        this.#releases.add(item.name ?? "", decision);
        state.approve(item);
      } else {
        state.reject(item, { message: decision?.message });
      }
    }
    return state;
  }

  #callOf({ name = "", arguments: args = "" }: RunToolApprovalItem): ToolCall {
    const description = this.#descriptions.get(name);
    if (description === undefined)
      throw new CountersignError(`Make ${name} with approvals.tool, so that its run can be claimed.`);
    return { tool: name, args: JSON.parse(args), description };
  }
}
