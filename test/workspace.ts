// A fresh workspace for each test, on a real database, reached through the real router.
import { sql } from "drizzle-orm";
import { expect, inject } from "vitest";
import { authenticateKey } from "@/lib/access/authenticate";
import { newId } from "@/lib/access/tokens";
import { createRouter } from "@/lib/api/router";
import type { Context } from "@/lib/context";
import { openServices } from "@/lib/server/services";
import { readSettings } from "@/lib/server/settings";

const OPERATOR_KEY = "an-operator-key-of-more-than-32-characters";

export const settings = readSettings({ ...inject("environment"), COUNTERSIGN_ADMIN_KEY: OPERATOR_KEY });
export const services = await openServices(settings);
export const router = createRouter(services);

export function caller(key: string, app = router) {
  const send = async (method: string, path: string, body?: unknown, headers = {}) => {
    const response = await app.request(`/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, ...headers },
      body:
        typeof body === "object" && !(body instanceof Uint8Array) ? JSON.stringify(body) : (body as string),
    });
    const text = await response.text();
    const isJson = /json($|;)/.test(response.headers.get("content-type") ?? "");
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  };
  return {
    key,
    get: (path: string) => send("GET", path),
    post: (path: string, body?: unknown, headers?: object) => send("POST", path, body, headers),
    put: (path: string, body?: unknown) => send("PUT", path, body),
    delete: (path: string) => send("DELETE", path),
    decide: (review: { id: string; digest: string }, decision: object) =>
      send("POST", `/reviews/${review.id}/decision`, { digest: review.digest, ...decision }),
    context: async (): Promise<Context> => ({ ...services, actor: await authenticateKey(services, key) }),
  };
}

export const operator = caller(OPERATOR_KEY);

export function call(args: unknown = { amount: 100, to: "acct-7" }, id = "c1", tool = "transfer") {
  return { tool_name: tool, args, tool_call_id: id };
}

export async function createTestWorkspace(rules?: object[]) {
  const id = newId("wsp");
  const base = `/workspaces/${id}`;
  expect((await operator.post("/workspaces", { id })).status).toBe(201);

  const keyFor = async (participant: string) => {
    const { body } = await operator.post(`${base}/keys`, { participant });
    return { ...caller(body.key), participant, keyId: body.id as string };
  };
  const person = async (name: string, role: string) => {
    const { body } = await operator.post(`${base}/members`, { email: `${name}@example.org`, name, role });
    return keyFor(body.participant);
  };
  const [agent, otherAgent, sam, kim, lee, auditor, admin] = await Promise.all([
    keyFor("agent:payer"),
    keyFor("agent:other"),
    person("sam", "reviewer"),
    person("kim", "reviewer"),
    person("lee", "reviewer"),
    person("ida", "auditor"),
    person("ada", "admin"),
  ]);
  if (rules) expect((await operator.put(`${base}/policy`, { rules })).status).toBe(200);

  const chain = async () => (await auditor.get("/chain/export")).body.audit;
  return {
    ...{ id, base, agent, otherAgent, sam, kim, lee, auditor, admin, chain },
    /** Submits one call and returns its review. */
    async submit(args?: unknown, extras: object = {}) {
      const answer = await agent.post("/requests", { approvals: [call(args)], ...extras });
      expect(answer.status, answer.text).toBe(201);
      return answer.body.reviews[0];
    },
    results: async (review: { request_id: string }) =>
      (await agent.get(`/requests/${review.request_id}`)).body.results,
    /** The envelopes that follow a review's `task.create`. */
    async envelopesOf(review: { id: string }) {
      const envelopes = (await chain()).map((entry) => entry.envelope);
      return envelopes.filter((envelope) => envelope.params.task_id === review.id);
    },
  };
}

/** Changes the chain as someone who owns the database could. */
export function tamper(...statements: string[]) {
  return services.db.transaction(async (tx) => {
    await tx.execute(sql`alter table entries disable trigger entries_append_only`);
    for (const statement of statements) await tx.execute(sql.raw(statement));
    await tx.execute(sql`alter table entries enable trigger entries_append_only`);
  });
}
