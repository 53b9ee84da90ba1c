import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenOnLoopback } from "@/test/loopback";
import { Countersign, gate } from "../src/index.js";

const review = { id: "tsk_1", tool_name: "transfer", tool_call_id: "0", args: {}, url: "" };
const PENDING = { id: "req_1", status: "pending", reviews: [{ ...review, status: "pending" }] };
const APPROVED = {
  id: "req_1",
  status: "resolved",
  reviews: [{ ...review, status: "approved" }],
  results: { approvals: { 0: { kind: "tool-approved" } }, metadata: {} },
};
const GRANTED = { id: "tsk_1", run: { status: "unknown" } };

/** A gated tool, and a server that gives the replies in turn. Text is the Retry-After of a 429. */
async function limited(replies) {
  const [work, log, heard] = [vi.fn(), vi.fn(), []];
  const server = createServer((request, response) => {
    const reply = replies[heard.length];
    heard.push({ path: request.url, at: Date.now(), runs: work.mock.calls.length });
    // An approval under a 429 must count for nothing.
    if (typeof reply === "string")
      response.writeHead(429, { "retry-after": reply }).end(JSON.stringify(APPROVED));
    else response.end(JSON.stringify(reply));
  });
  const port = await listenOnLoopback(server);
  onTestFinished(() => void server.close().closeAllConnections());
  const client = new Countersign({ url: `http://127.0.0.1:${port}`, apiKey: "k", log });
  return { work, log, heard, transfer: gate(client, { tool: "transfer" }, work) };
}

test.each([
  ["seconds", () => "1"],
  ["a date", () => new Date(Date.now() + 2500).toUTCString()],
])("Retry-After is honoured as %s", async (_, when) => {
  const { heard, transfer } = await limited([when(), APPROVED, GRANTED, {}]);
  const started = Date.now();
  await transfer({});
  expect(heard[1].at - started).toBeGreaterThanOrEqual(1000);
});

test("a rate limit at every stage delays the call, and it runs once", async () => {
  const { work, heard, transfer } = await limited(["0", PENDING, "soon", APPROVED, "0", GRANTED, "0", {}]);
  await transfer({});
  expect(heard.map(({ runs }) => runs)).toEqual([0, 0, 0, 0, 0, 0, 1, 1]);
  expect(work).toHaveBeenCalledOnce();
});

test("a long rate limit can be aborted, and the call is withdrawn unrun", async () => {
  const { work, log, heard, transfer } = await limited(["600", PENDING, {}]);
  const leaving = new AbortController();
  log.mockImplementation(() => setImmediate(() => leaving.abort()));
  await expect(transfer({}, { signal: leaving.signal })).rejects.toThrow(/abort/);
  expect(heard.at(-1).path).toBe("/api/v1/requests/req_1/cancel");
  expect(work).not.toHaveBeenCalled();
});
