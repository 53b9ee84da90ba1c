// The REST API as its reference describes it. The schemas are the ones that its operations parse and answer with.
import { z } from "zod";
import { memberInput } from "@/lib/access/add-member";
import { workspaceInput } from "@/lib/access/create-workspace";
import { keyInput } from "@/lib/access/keys";
import { resetInput, resetLink } from "@/lib/access/reset-password";
import { anchorsQuery } from "@/lib/anchoring/read-anchors";
import { exportInput } from "@/lib/audit/export-chain";
import { verifyInput } from "@/lib/audit/verify-chain";
import { jsonObject } from "@/lib/input";
import { overridesFilter } from "@/lib/insights/export-overrides";
import { insightsFilter } from "@/lib/insights/get-insights";
import { deliveryView, webhookInput, webhookView } from "@/lib/notify/webhooks";
import { policyInput } from "@/lib/policy/rules-input";
import { stopInput } from "@/lib/policy/stop-releases";
import { decisionInput } from "@/lib/reviews/decide-review";
import { waitQuery } from "@/lib/reviews/get-request";
import { pendingQuery } from "@/lib/reviews/list-pending";
import { requestInput } from "@/lib/reviews/request-input";
import { claimInput, outcomeInput } from "@/lib/reviews/run-call";
import { requestView, reviewView } from "@/lib/reviews/views";

/** A schema for JSON, the media types of anything else, or null for no content. */
export type Answer = z.ZodType | string[] | null;

export interface Operation {
  summary: string;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: z.ZodType;
  answers: Record<number, Answer>;
}

const text = z.string();
const policy = z.object({ rules: z.array(jsonObject), digest: text });
const verdict = z
  .union([
    z.looseObject({ ok: z.literal(true), entries: z.int(), head: text, checks: z.array(jsonObject) }),
    z.looseObject({ ok: z.literal(false), first_bad_seq: z.int().nullable(), code: text, reason: text }),
  ])
  .meta({ id: "Verdict" });

const WS = "/workspaces/{workspace}";

/** By section, and then by "METHOD path". */
export const OPERATIONS: Record<string, Record<string, Operation>> = {
  Calls: {
    "POST /requests": {
      summary: "Submit calls for review. A repeat of an Idempotency-Key gives 200 and the first request.",
      headers: z.object({ "Idempotency-Key": text.max(256).optional() }),
      body: requestInput,
      answers: { 201: requestView, 200: requestView },
    },
    "GET /requests/{id}": {
      summary: "Read a request, or wait for its results.",
      query: waitQuery,
      answers: { 200: requestView },
    },
    "POST /requests/{id}/cancel": {
      summary: "Withdraw what is still pending.",
      answers: { 200: requestView },
    },
    "GET /pending": {
      summary: "List the waiting calls that this key may see, oldest first.",
      query: pendingQuery,
      answers: { 200: z.object({ reviews: z.array(reviewView), next_cursor: text.nullable() }) },
    },
    "GET /reviews/{id}": { summary: "Read one review.", answers: { 200: reviewView } },
    "POST /reviews/{id}/decision": {
      summary: "Decide a call, with a person's key.",
      body: decisionInput,
      answers: { 200: reviewView },
    },
    "POST /reviews/{id}/claim": {
      summary: "Take the one run of an approved call.",
      body: claimInput,
      answers: { 200: reviewView },
    },
    "POST /reviews/{id}/outcome": {
      summary: "Report what really ran.",
      body: outcomeInput,
      answers: { 200: reviewView },
    },
  },
  Evidence: {
    "GET /chain/verify": {
      summary: "Verify the stored chain.",
      query: verifyInput,
      answers: { 200: verdict },
    },
    "GET /chain/export": {
      summary: "Download the chain, or the entries that a filter picks.",
      query: exportInput,
      answers: { 200: ["application/json", "application/jsonl", "text/csv"] },
    },
    "GET /chain/checkpoint": {
      summary: "A signed note that covers every entry so far.",
      answers: { 200: ["text/plain"] },
    },
    "GET /chain/key": { summary: "The key that verifies checkpoints.", answers: { 200: ["text/plain"] } },
    "GET /chain/anchors": {
      summary: "Checkpoints that a SCITT service has registered.",
      query: anchorsQuery,
      answers: { 200: jsonObject },
    },
    "GET /reviews/{id}/receipt": {
      summary: "One call's entries, with proofs that verify alone.",
      answers: { 200: ["application/json"] },
    },
    "GET /insights": { summary: "Count decisions.", query: insightsFilter, answers: { 200: jsonObject } },
    "GET /overrides/export": {
      summary: "Download each edit and answer: before, after and why.",
      query: overridesFilter,
      answers: { 200: ["application/jsonl"] },
    },
  },
  Workspaces: {
    "POST /workspaces": {
      summary: "Create a workspace, with the operator's key.",
      body: workspaceInput,
      answers: { 201: workspaceInput },
    },
    [`POST ${WS}/members`]: {
      summary: "Add or invite a person.",
      body: memberInput,
      answers: { 201: z.object({ participant: text, invite_url: text.optional() }) },
    },
    "POST /reset-links": {
      summary: "Make a link that lets a person back in to their account, with the operator's key.",
      body: resetInput,
      answers: { 201: resetLink },
    },
    [`POST ${WS}/keys`]: {
      summary: "Make a key, which is shown once.",
      body: keyInput,
      answers: { 201: z.object({ id: text, key: text }) },
    },
    [`DELETE ${WS}/keys/{id}`]: { summary: "Revoke a key.", answers: { 204: null } },
    [`GET ${WS}/policy`]: { summary: "Read the rules.", answers: { 200: policy } },
    [`PUT ${WS}/policy`]: { summary: "Replace the rules.", body: policyInput, answers: { 200: policy } },
    [`PUT ${WS}/stop`]: { summary: "Stop all releases.", body: stopInput, answers: { 204: null } },
    [`DELETE ${WS}/stop`]: { summary: "Resume releases.", answers: { 204: null } },
  },
  Notifications: {
    [`POST ${WS}/webhooks`]: {
      summary: "Add a webhook, a chat channel or an email address. A webhook's secret is shown once.",
      body: webhookInput,
      answers: { 201: z.object({ id: text, secret: text.optional() }) },
    },
    [`GET ${WS}/webhooks`]: {
      summary: "List them.",
      answers: { 200: z.object({ webhooks: z.array(webhookView) }) },
    },
    [`DELETE ${WS}/webhooks/{id}`]: { summary: "Remove one.", answers: { 204: null } },
    [`POST ${WS}/webhooks/{id}/test`]: { summary: "Queue a test message.", answers: { 202: null } },
    [`GET ${WS}/webhooks/{id}/deliveries`]: {
      summary: "Read its latest deliveries.",
      answers: { 200: z.object({ deliveries: z.array(deliveryView) }) },
    },
  },
};
