import { randomBytes } from "node:crypto";
import { OPERATOR_KEY } from "./server";

export const PASSWORD = "correct horse battery";

/** The REST API as one key sees it. A string body is sent as it is, and anything but a 2xx throws. */
export function client(url: string, key: string) {
  const text = async (method: string, path: string, body?: unknown): Promise<string> => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${key}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${response.status} ${answer}`);
    return answer;
  };
  const json = async (method: string, path: string, body?: unknown) =>
    JSON.parse((await text(method, path, body)) || "null");
  const chap = async (method: string, params: object) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const { result, error } = await (
      await fetch(`${url}/chap`, { method: "POST", headers: { authorization: `Bearer ${key}` }, body })
    ).json();
    if (error) throw new Error(error.message);
    return result;
  };
  return { key, text, json, chap };
}

/** A new workspace with an agent. People join it as a test asks for them. */
export async function createWorkspace(url: string) {
  const suffix = randomBytes(4).toString("hex");
  const id = `wsp_${suffix}`;
  const operator = client(url, OPERATOR_KEY);
  const keyFor = async (participant: string) =>
    client(url, (await operator.json("POST", `/workspaces/${id}/keys`, { participant })).key);

  await operator.json("POST", "/workspaces", { id });
  const agent = await keyFor("agent:payer");

  return {
    id,
    operator,
    agent,

    async addPerson(name: string, role = "reviewer") {
      const email = `${name}@${suffix}.example.org`;
      const { participant } = await operator.json("POST", `/workspaces/${id}/members`, {
        email,
        name,
        role,
        password: PASSWORD,
      });
      const api = await keyFor(participant);
      const decide = (
        { id, digest }: { id: string; digest: string },
        decision: object = { decision: "approve" },
      ) => api.json("POST", `/reviews/${id}/decision`, { digest, ...decision });
      return { email, participant, api, decide };
    },

    setRules: (rules: object[]) => operator.json("PUT", `/workspaces/${id}/policy`, { rules }),

    /** Submits one call, and returns its review. Give `args` as text to keep its digits. */
    async submit(
      args: unknown = { amount: 100, to: "acct-7" },
      { tool = "transfer", ...extras } = {} as Record<string, unknown>,
    ) {
      const approvals = [{ tool_name: tool, args, tool_call_id: "c1" }];
      return (await agent.json("POST", "/requests", { approvals, ...extras })).reviews[0];
    },

    /** The request as the agent is given it, as text. It waits for a decision that is on its way. */
    answerTo: (review: { request_id: string }) => agent.text("GET", `/requests/${review.request_id}?wait=15`),

    /** The envelopes on the chain, as this person reads them. */
    async envelopes(reader: { api: ReturnType<typeof client> }) {
      return (await reader.api.json("GET", "/chain/export")).audit.map(
        ({ envelope }: { envelope: object }) => envelope,
      );
    },

    statusOf: async (review: { id: string }) => (await agent.json("GET", `/reviews/${review.id}`)).status,
  };
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
