import type { StructuredToolInterface } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import { Command, type Interrupt } from "@langchain/langgraph";
import {
  type AgentMiddleware,
  createMiddleware,
  type HITLRequest,
  type HITLResponse,
  humanInTheLoopMiddleware,
  ToolMessage,
} from "langchain";
import type { Approval, ToolCall } from "./calls.js";
import type { Countersign, ReviewOptions } from "./client.js";
import { CountersignError } from "./errors.js";
import { Releases } from "./releases.js";

/** Approvals for LangChain, through its own human-in-the-loop middleware. */
export class LangChainApprovals {
  /** For `createAgent`, which needs a checkpointer too. */
  readonly middleware: AgentMiddleware[];
  readonly #tools: Map<string, StructuredToolInterface>;
  readonly #releases = new Releases();

  constructor(
    private readonly countersign: Countersign,
    tools: readonly StructuredToolInterface[],
  ) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    const interruptOn = Object.fromEntries(tools.map(({ name }) => [name, true]));
    const runOnce = createMiddleware({
      name: "CountersignMiddleware",
      wrapToolCall: async (request, handler) => {
        const { name, args, id = "" } = request.toolCall;
        if (!this.#tools.has(name)) return handler(request);
        try {
          return await this.#run(
            this.#releases.take(name, args),
            async () => handler(request),
            request.runtime.signal,
          );
        } catch (error) {
          if (error instanceof ToolFailure) return error.answer;
          if (!(error instanceof CountersignError)) throw error;
          return new ToolMessage({ tool_call_id: id, name, status: "error", content: error.message });
        }
      },
    });
    this.middleware = [humanInTheLoopMiddleware({ interruptOn }), runOnce];
  }

  /** Waits for a decision on each interrupted call, and returns the command that resumes the agent. */
  async decide(
    { __interrupt__: interrupts = [] }: { __interrupt__?: Interrupt[] },
    { signal }: Pick<ReviewOptions, "signal"> = {},
  ): Promise<Command<unknown, never, never>> {
    const answers = interrupts.map(async ({ id, value }) => [
      id,
      await this.#answer(value as HITLRequest, { key: id, signal }),
    ]);
    return new Command({ resume: Object.fromEntries(await Promise.all(answers)) });
  }

  /** An interrupt's id stays the same however often its checkpoint is resumed, and so serves as the key. */
  async #answer(request: Partial<HITLRequest> | undefined, options: ReviewOptions): Promise<HITLResponse> {
    const calls = request?.actionRequests?.map(({ name, args }) => this.#callOf(name, args));
    if (!calls) throw new CountersignError("This interrupt is not a request for approval.");
    const decided = await this.countersign.review(calls, { ...options, editable: true });
    return {
      decisions: decided.map((decision, i) => {
        if (!decision.approved) return { type: "reject", message: decision.message };
        const { tool: name } = calls[i] as ToolCall;
        this.#releases.add(name, decision);
        return decision.note
          ? { type: "edit", editedAction: { name, args: decision.args } }
          : { type: "approve" };
      }),
    };
  }

  #callOf(name: string, args: ToolCall["args"]): ToolCall {
    const tool = this.#tools.get(name);
    if (!tool)
      throw new CountersignError(`Give ${name} to LangChainApprovals, so that its run can be claimed.`);
    return { tool: name, args, description: tool.description, parameters: toJsonSchema(tool.schema) };
  }

  #run<Answer>(approval: Approval, call: () => Promise<Answer>, signal?: AbortSignal): Promise<Answer> {
    const { note } = approval;
    const work = async (): Promise<Answer> => {
      const answer = await call();
      if (!ToolMessage.isInstance(answer)) return answer;
      const { content } = answer;
      if (note)
        answer.content =
          typeof content === "string" ? `${note}\n\n${content}` : [{ type: "text", text: note }, ...content];
      if (answer.status === "error") throw new ToolFailure(answer);
      return answer;
    };
    return this.countersign.run(approval, work, signal);
  }
}

/** LangChain returns a tool's failure as a message. Thrown, it is reported as the failure that it is. */
class ToolFailure extends Error {
  constructor(readonly answer: ToolMessage) {
    super("The tool failed.");
  }
}
