import { generateText, type LanguageModel, stepCountIs, tool } from "ai";
import { Countersign } from "countersign-client";
import { withApproval } from "countersign-client/ai";
import { z } from "zod";

const transfer = tool({
  description: "Send money to an account.",
  inputSchema: z.object({ amount: z.number(), to: z.string() }),
  execute: async ({ amount, to }) => console.log(`transfer ran: amount=${amount} to=${to}`),
});

export async function pay(model: LanguageModel): Promise<string> {
  const tools = withApproval(new Countersign(), { transfer });
  const { text } = await generateText({ model, tools, prompt: "Pay invoice 4411", stopWhen: stepCountIs(5) });
  return text;
}
