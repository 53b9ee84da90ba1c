// Agents that use the TypeScript client, and reviewers who race each other. Each notes what it was told.
import { setTimeout as sleep } from "node:timers/promises";
import { Countersign, DeniedError, gate, RefusedError } from "@/clients/typescript/src";
import { send } from "@/clients/typescript/src/http";

const AGENTS = 6;
const PAUSE_MS = 100;
const PAYMENT = { tool: "pay", parameters: { type: "object" } };

export type Payment = { ref: number; amount: number };
export type Choice = "approve" | "edit" | "deny";

export interface Notes {
  /** By `ref`: the review that the server said it had opened, if it said so, and how the call ended. */
  calls: { review?: string; end?: "ran" | "denied" | `failed: ${string}` }[];
  /** Those that were answered with 200. */
  decisions: { review: string; by: string; choice: Choice }[];
  /** `sanctioned` is whether a reviewer had by then sent an approval of just these arguments. */
  runs: (Payment & { sanctioned: boolean })[];
}

interface Cast {
  url: string;
  agentKey: string;
  reviewers: { participant: string; api: { key: string } }[];
}

export function startLoad({ url, agentKey, reviewers }: Cast) {
  const notes: Notes = { calls: [], decisions: [], runs: [] };
  const sanctioned = new Set<string>();
  const ended = new AbortController();
  const { signal } = ended;
  let submitting = true;

  async function beAgent() {
    while (submitting) {
      const call: Notes["calls"][number] = {};
      const ref = notes.calls.push(call) - 1;
      const log = (message: string) => (call.review ??= message.match(/tsk_\w+/)?.[0]);
      const pay = gate(new Countersign({ url, apiKey: agentKey, log }), PAYMENT, (args: Payment) =>
        notes.runs.push({ ...args, sanctioned: sanctioned.has(`${args.ref} ${args.amount}`) }),
      );
      call.end = await pay({ ref, amount: 100 }, { signal: AbortSignal.any([signal]) }).then(
        () => "ran" as const,
        (error) => (error instanceof DeniedError ? "denied" : (`failed: ${error.message}` as const)),
      );
      await sleep(PAUSE_MS);
    }
  }

  async function beReviewer({ participant, api }: Cast["reviewers"][number], place: number) {
    const ask = async (path: string, body?: object) => {
      const headers = { authorization: `Bearer ${api.key}` };
      const exchange = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers } as const;
      const own = AbortSignal.any([signal]);
      return JSON.parse(await send(new URL(`/api/v1/${path}`, url), { ...exchange, signal: own }, () => {}));
    };
    const decide = async ({ id, digest, args }: { id: string; digest: string; args: Payment }) => {
      // Reviewers disagree, so that it shows whose decision counted.
      const choice = (["approve", "edit", "deny"] as const)[(args.ref + place) % 3] as Choice;
      const edit = choice === "edit" ? { args: { ...args, amount: 50 + place } } : undefined;
      if (choice !== "deny") sanctioned.add(`${args.ref} ${(edit?.args ?? args).amount}`);
      try {
        await ask(`reviews/${id}/decision`, { decision: choice, digest, rationale: "Checked", ...edit });
        notes.decisions.push({ review: id, by: participant, choice });
      } catch (error) {
        // Someone was first: a colleague, or this reviewer in an attempt whose answer was lost.
        if (!(error instanceof RefusedError && [404, 409].includes(error.status))) throw error;
      }
    };
    for (;;) {
      await Promise.all((await ask("pending")).reviews.map(decide));
      await sleep(PAUSE_MS, undefined, { signal });
    }
  }

  const agents = Promise.all(Array.from({ length: AGENTS }, beAgent));
  const reviewing = Promise.all(reviewers.map(beReviewer));
  reviewing.catch(() => {});

  return {
    notes,
    /** Resolves once a call that is made from now on has ended. */
    async nextCall() {
      const from = notes.calls.length;
      while (!notes.calls.slice(from).some((call) => call.end)) await Promise.race([sleep(20), reviewing]);
    },
    /** Lets the calls that are under way end. */
    async finish() {
      submitting = false;
      await Promise.race([agents, reviewing]);
    },
    abort() {
      submitting = false;
      ended.abort();
    },
  };
}
