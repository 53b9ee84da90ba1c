import { type CallToolResult, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import product from "#package.json" with { type: "json" };
import type { Context } from "@/lib/context";
import { valueAt } from "@/lib/json/pointer";
import { type Json, stringifyJson } from "@/lib/json/value";
import { asProblem } from "@/lib/log";
import { Problem } from "@/lib/problem";
import { awaitRequest } from "@/lib/reviews/get-request";
import { submitRequest } from "@/lib/reviews/submit-request";
import type { RequestView } from "@/lib/reviews/views";

const CALL_ID = "mcp";
// MCP clients give up after a minute.
const wait = z.number().min(0).max(50).describe("Seconds to wait for a decision.");

const asking = z.object({
  tool_name: z.string().describe("The tool that you want to call."),
  args: z.record(z.string(), z.unknown()).describe("Exactly the arguments that you would call it with."),
  reason: z.string().optional().describe("Why, for the reviewer."),
  editable: z.boolean().optional().describe("False if you cannot run the tool with other arguments."),
  expires_in: z.int().optional().describe("Seconds after which an undecided call is denied."),
  idempotency_key: z.string().optional().describe("Send the same key again only to find this same request."),
  wait_seconds: wait.default(0),
});

export function answerMcp(ctx: Context, request: Request, body: Json | undefined): Promise<Response> {
  if (Array.isArray(body)) throw new Problem("invalid_input", "Send one message at a time.");
  // The library rounds numbers and drops `__proto__`, so a call's arguments come from our own reading.
  const args = valueAt(body ?? null, ["params", "arguments", "args"]);
  const parsedBody: unknown = body === undefined ? undefined : JSON.parse(stringifyJson(body));
  return createMcpHandler(() => serverFor(ctx, args, request.signal)).fetch(request, { parsedBody });
}

function serverFor(ctx: Context, args: Json | undefined, signal: AbortSignal): McpServer {
  const server = new McpServer({ name: "countersign", version: product.version });

  server.registerTool(
    "request_approval",
    {
      description:
        "Ask a person to approve a tool call before you make it. Make the call only if `run` is true.",
      inputSchema: asking,
    },
    ({ tool_name, reason, editable, expires_in, idempotency_key, wait_seconds: seconds }) =>
      told(async () => {
        const approvals = [{ tool_name, args, tool_call_id: CALL_ID }];
        const metadata = reason ? { [CALL_ID]: { reason } } : {};
        const { request } = await submitRequest(
          ctx,
          { approvals, metadata, editable, expires_in },
          idempotency_key,
        );
        return awaitRequest(ctx, request.id, { seconds, signal });
      }),
  );
  server.registerTool(
    "wait_for_decision",
    {
      description: "Wait for the decision on a request. Call this again while its `status` is pending.",
      inputSchema: z.object({ request_id: z.string(), wait_seconds: wait.default(30) }),
      annotations: { readOnlyHint: true },
    },
    ({ request_id, wait_seconds: seconds }) => told(() => awaitRequest(ctx, request_id, { seconds, signal })),
  );
  return server;
}

async function told(find: () => Promise<RequestView>): Promise<CallToolResult> {
  try {
    return { content: [{ type: "text", text: stringifyJson(answerOf(await find())) }] };
  } catch (error) {
    return {
      isError: true,
      content: [{ type: "text", text: `${asProblem(error).message} Do not make the call.` }],
    };
  }
}

function answerOf({ id, reviews: [review, ...others], results }: RequestView): object {
  if (!review || others.length > 0) throw new Problem("invalid_input", "That request holds several calls.");
  const { tool_call_id: callId, status, url, args } = review;
  const about = { request_id: id, review_id: review.id, url };
  const decision = results?.approvals[callId];
  if (!results) return { ...about, status: "pending", run: false, next: "Call wait_for_decision." };
  if (decision?.kind !== "tool-approved") return { ...about, status, run: false, reason: decision?.message };
  if (review.run) return { ...about, status, run: false, reason: "This call's one run is taken." };
  return {
    ...about,
    status,
    run: true,
    args,
    reason: results.metadata[callId]?.rationale,
    next: "Make the call once, with exactly these args.",
  };
}
