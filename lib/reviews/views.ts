// What agents are told. These schemas give the code its types and the OpenAPI document its answers.
import { z } from "zod";
import { OUTCOMES } from "@/lib/chap/envelope";
import { RISKS } from "@/lib/chap/quorum";
import { STATUSES } from "@/lib/chap/task";
import { jsonObject, jsonValue } from "@/lib/input";

export const reviewView = z
  .object({
    id: z.string(),
    request_id: z.string(),
    agent: z.string(),
    tool_name: z.string(),
    tool_call_id: z.string(),
    args: jsonObject.describe("As they stand, which is what `digest` names."),
    original_args: jsonObject.optional().describe("The agent's own, where a person has edited them."),
    result: jsonValue.optional(),
    wants: z.enum(["decision", "result"]),
    editable: z.boolean(),
    status: z.enum([...STATUSES, "unreviewed"]),
    digest: z.string(),
    url: z.string(),
    created_at: z.string(),
    deadline: z.string().nullable(),
    risk: z.enum(RISKS).nullable(),
    approvers: z.array(z.string()),
    approvals_missing: z.int(),
    relayed_by: z
      .string()
      .optional()
      .describe("Present if this is only a record of a decision made elsewhere."),
    run: z
      .object({ status: z.enum([...OUTCOMES, "unknown"]), claimed_at: z.string(), args_differ: z.boolean() })
      .optional()
      .describe("Present once the call is claimed."),
  })
  .meta({ id: "Review" });

const refusal = <Kind extends string>(kind: Kind) => z.object({ kind: z.literal(kind), message: z.string() });
const byCall = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);

const results = z
  .object({
    approvals: byCall(
      z.union([
        z.object({ kind: z.literal("tool-approved"), override_args: jsonObject.optional() }),
        refusal("tool-denied"),
      ]),
    ),
    calls: byCall(
      z.union([
        z.object({ kind: z.literal("tool-return"), return_value: jsonValue.optional() }),
        refusal("model-retry"),
      ]),
    ),
    metadata: byCall(
      z.object({
        review_id: z.string(),
        approver: z.string().optional(),
        rationale: z.string().optional(),
        tags: z.array(z.string()).optional(),
        intent_preserved: z.boolean().optional(),
      }),
    ),
  })
  .meta({ id: "Results", description: "Pydantic AI's `DeferredToolResults`." });

export const requestView = z
  .object({
    id: z.string(),
    status: z.enum(["pending", "resolved"]),
    held: z.literal(true).optional().describe("Every call is decided, but an admin has stopped releases."),
    reviews: z.array(reviewView),
    results: results.optional(),
  })
  .meta({ id: "Request" });

export type ReviewView = z.output<typeof reviewView>;
export type RequestView = z.output<typeof requestView>;
export type Results = z.output<typeof results>;
