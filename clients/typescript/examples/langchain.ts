import type { LanguageModelLike } from "@langchain/core/language_models/base";
import { MemorySaver } from "@langchain/langgraph";
import { Countersign } from "countersign-client";
import { LangChainApprovals } from "countersign-client/langchain";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const transfer = tool(async ({ amount, to }) => console.log(`transfer ran: amount=${amount} to=${to}`), {
  name: "transfer",
  description: "Send money to an account.",
  schema: z.object({ amount: z.number(), to: z.string() }),
});

export async function pay(model: LanguageModelLike | string): Promise<string | undefined> {
  const approvals = new LangChainApprovals(new Countersign(), [transfer]);
  const { middleware } = approvals;
  const agent = createAgent({ model, tools: [transfer], middleware, checkpointer: new MemorySaver() });

  const thread = { configurable: { thread_id: "invoice-4411" } };
  let result = await agent.invoke({ messages: "Pay invoice 4411" }, thread);
  while (result.__interrupt__) result = await agent.invoke(await approvals.decide(result), thread);
  return result.messages.at(-1)?.text;
}
