import { Agent, type Model, run } from "@openai/agents";
import { Countersign } from "countersign-client";
import { AgentApprovals } from "countersign-client/openai-agents";
import { z } from "zod";

export async function pay(model: Model | string): Promise<string | undefined> {
  const approvals = new AgentApprovals(new Countersign());
  const transfer = approvals.tool({
    name: "transfer",
    description: "Send money to an account.",
    parameters: z.object({ amount: z.number(), to: z.string() }),
    execute: async ({ amount, to }) => console.log(`transfer ran: amount=${amount} to=${to}`),
  });

  const agent = new Agent({ name: "Payer", model, tools: [transfer] });
  let result = await run(agent, "Pay invoice 4411");
  while (result.interruptions.length > 0) result = await run(agent, await approvals.decide(result.state));
  return result.finalOutput;
}
