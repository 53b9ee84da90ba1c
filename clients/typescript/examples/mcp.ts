import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const client = new Client({ name: "payer", version: "1.0.0" });
await client.connect(
  new StreamableHTTPClientTransport(new URL("/api/mcp", process.env.COUNTERSIGN_URL), {
    requestInit: { headers: { authorization: `Bearer ${process.env.COUNTERSIGN_API_KEY}` } },
  }),
);

async function ask(name: string, input: Record<string, unknown>) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError || content[0]?.type !== "text") throw new Error(JSON.stringify(content));
  return JSON.parse(content[0].text);
}

let answer = await ask("request_approval", { tool_name: "transfer", args: { amount: 100, to: "acct-7" } });
while (answer.status === "pending")
  answer = await ask("wait_for_decision", { request_id: answer.request_id });
console.log(answer.run ? `transfer ran: amount=${answer.args.amount} to=${answer.args.to}` : answer.reason);
await client.close();
