import { z } from "zod";
import { email } from "@/lib/access/accounts";
import { OPERATORS } from "@/lib/chap/conditions";
import { personFor } from "@/lib/chap/envelope";
import { ACTIONS } from "@/lib/chap/policy";
import { RISKS } from "@/lib/chap/quorum";
import { jsonValue, list, MAX_EXPIRY_SECONDS, typedLabel } from "@/lib/input";
import { POINTER } from "@/lib/json/pointer";
import { isNumber } from "@/lib/json/value";

// Strict throughout: a misspelt `when` would widen a rule to every call.

const condition = z
  .strictObject({
    path: typedLabel(500).pipe(
      z.string().regex(POINTER, "Expected a JSON Pointer into the arguments, such as /amount."),
    ),
    op: z.enum(OPERATORS),
    value: jsonValue,
  })
  .refine(({ op, value }) => !["gt", "gte", "lt", "lte"].includes(op) || isNumber(value), {
    path: ["value"],
    message: "This comparison takes a number.",
  })
  .refine(({ op, value }) => op !== "in" || (Array.isArray(value) && value.length > 0), {
    path: ["value"],
    message: "Expected a list of one value or more.",
  });

const reviewer = z
  .string()
  .transform((id) => id.trim().replace(/^human:/i, ""))
  .pipe(email)
  .transform(personFor);

const rule = z
  .strictObject({
    name: typedLabel(100),
    action: z.enum(ACTIONS),
    tool: typedLabel(256).optional(),
    agent: typedLabel(300)
      .refine(
        (pattern) => /^(\*|agent:|service:)/.test(pattern),
        "Expected agent:NAME or service:NAME, with * for any text.",
      )
      .optional(),
    when: list(condition, 20).optional(),
    approvals: z.int().min(1).max(20).optional(),
    reviewers: list(reviewer, 100)
      .transform((people) => [...new Set(people)])
      .optional(),
    expires_in: z.int().min(1).max(MAX_EXPIRY_SECONDS).optional(),
    risk: z.enum(RISKS).optional(),
  })
  .refine(
    ({ action, approvals, reviewers, expires_in }) =>
      action === "review" || !(approvals || reviewers || expires_in),
    {
      message: "Only a review rule takes approvals, reviewers or expires_in.",
    },
  )
  .refine(({ approvals = 1, reviewers }) => !reviewers || reviewers.length >= approvals, {
    path: ["reviewers"],
    message: "The rule names fewer reviewers than the approvals that it needs.",
  });

export const policyInput = z.strictObject({
  rules: list(rule, 200),
  /** The digest of the rules that were being edited. With it, nobody overwrites a colleague's change. */
  digest: z.string().optional(),
});
