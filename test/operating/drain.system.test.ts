import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { Countersign } from "@/clients/typescript/src/index";
import { createWorkspace } from "@/test/served-workspace";
import { eventually, noPostgres, openPort, scratchDatabases, serverWith, wireTo } from "./support";

const newDatabase = scratchDatabases();

/** A submission that the server has begun to handle, and whose body, of no declared length, is held back. */
async function beginSubmitting(server, { agent }) {
  const body = JSON.stringify({ approvals: [{ tool_name: "refund", args: {}, tool_call_id: "c1" }] });
  const headers = {
    authorization: `Bearer ${agent.key}`,
    expect: "100-continue",
  };
  const upload = request(`${server.url}/api/v1/requests`, { method: "POST", headers }).on("error", () => {});
  await once(upload, "continue");
  return async () => {
    upload.end(body);
    const [response] = await once(upload, "response");
    return { status: response.statusCode, body: JSON.parse(await text(response)) };
  };
}

/** By the server's own log, since the time that a signal takes on a busy machine is not its doing. */
function secondsToStop({ output }) {
  const timeOf = (msg) => Date.parse(output.match(new RegExp(`"time":"([^"]+)","msg":"${msg}"`))[1]);
  return (timeOf("Stopped") - timeOf("Draining")) / 1000;
}

test("SIGTERM lets a write finish, turns new work away, and a waiting agent carries on", async () => {
  const server = await serverWith({});
  const ws = await createWorkspace(server.url);
  const sam = await ws.addPerson("sam");
  const said = [];
  const agent = new Countersign({ url: server.url, apiKey: ws.agent.key, log: (line) => said.push(line) });
  const waiting = agent.review([{ tool: "transfer", args: { amount: 100 } }]);
  await eventually(() => expect(said[0]).toContain("Waiting for review"));
  const finishSubmitting = await beginSubmitting(server, ws);

  const stopped = server.stop();
  await eventually(() => expect(server.output).toContain("Draining"));
  const health = await fetch(`${server.url}/api/health`);
  const submitted = await finishSubmitting();
  await stopped;
  expect([health.status, health.headers.get("retry-after"), submitted.status]).toEqual([503, "1", 201]);
  expect(secondsToStop(server)).toBeLessThan(5);

  await server.start();
  const { reviews } = await sam.api.json("GET", "/pending");
  expect(reviews.map((review) => review.tool_name)).toEqual(["transfer", "refund"]);
  await sam.decide(reviews[0]);
  expect(await waiting).toMatchObject([{ approved: true, args: { amount: 100 } }]);
});

test.skipIf(noPostgres)(
  "a stalled email, a stalled upload and a silent database do not outlast five seconds",
  async () => {
    const [mail, wire] = [await openPort(), await wireTo(await newDatabase())];
    const server = await serverWith({
      DATABASE_URL: wire.url,
      COUNTERSIGN_SMTP_URL: `smtp://127.0.0.1:${mail.port}`,
      COUNTERSIGN_SMTP_FROM: "countersign@example.org",
    });
    const ws = await createWorkspace(server.url);
    await ws.operator.json("POST", `/workspaces/${ws.id}/webhooks`, {
      format: "email",
      target: "sam@example.org",
    });
    await ws.submit();
    await eventually(() => expect(mail.sockets.size).toBe(1));
    wire.set("silent");
    await beginSubmitting(server, ws);

    await server.stop();
    await eventually(() => expect(secondsToStop(server)).toBeLessThan(5));
    expect(server.output).toContain("Cutting off what is still in flight");
  },
);
