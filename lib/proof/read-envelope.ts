// All that a replay assumes about what is inside an envelope.
import * as z from "zod";
import { type Envelope, type Method, type Methods, OUTCOMES, PERSON_ROLES } from "@/lib/chap/envelope";
import type { Entry } from "@/lib/chap/link";
import type { Operation } from "@/lib/chap/patch";
import { REVIEW_RULE, RISKS } from "@/lib/chap/quorum";
import { describePath } from "@/lib/json/pointer";
import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { Problem } from "@/lib/problem";

const text = z.string();
const texts = z.array(text);
const object = z.custom<JsonObject>(isObject);
const json = z.custom<Json>((value) => value !== undefined);
const artefact = z.object({ tool: text, args: object, tool_call_id: text, numbers: texts.optional() });
const requirement = z.object({
  rule: text.optional(),
  approvals: z.int().min(0),
  reviewers: texts.optional(),
  risk: z.enum(RISKS).optional(),
});
const sent = z.object({ workspace: text, from: text, ts: text, relayed_by: text.optional() });
const onTask = sent.extend({ task_id: text });
const verdict = onTask.extend({ approved_artefact_digest: text, tags: texts.optional() });
const newTask = sent.extend({
  assignee: text,
  kind: text,
  input: json,
  review_required: z.boolean().optional(),
});
const terms = z.object({
  to: texts,
  rule: text.regex(REVIEW_RULE).optional(),
  deadline: z.iso.datetime({ precision: 3 }).optional(),
  countersign: z.object({ requirements: z.array(requirement) }).optional(),
});
const onKey = sent.extend({ key_id: text, participant: text });

const PARAMS: { [M in Method]: z.ZodType<Methods[M]> } = {
  "workspace.create": sent.extend({ profiles: texts }),
  "participant.join": sent.extend({ type: text }),
  "participant.leave": sent,
  "task.create": newTask
    .extend({
      countersign: z
        .object({ request_id: text, editable: z.boolean(), wants: z.enum(["decision", "result"]) })
        .optional(),
    })
    .refine(({ countersign, input }) => !countersign || artefact.safeParse(input).success, {
      path: ["input"],
    }),
  "task.update": onTask.extend({ state: text }),
  "task.complete": onTask.extend({ output: json, ...terms.partial().shape }),
  "review.request": onTask.extend({ artefact: json, ...terms.shape }),
  "decide.approve": verdict,
  "decide.reject": verdict.extend({ comment: text.optional() }),
  "decide.override": verdict.extend({
    diff: z.array(z.custom<Operation>(isObject)),
    rationale: text,
    intent_preserved: z.boolean().optional(),
  }),
  "abstain.declare": onTask.extend({ reason: text }),
  "escalate.raise": onTask.extend({ original_task_id: text, new_task: object }),
  "control.cancel": onTask.extend({ reason: text.optional() }),
  "countersign.create_successor": newTask.extend({ supersedes: text, countersign: z.never().optional() }),
  "countersign.claim": onTask.extend({ claimant: text, args_digest: text }),
  "countersign.outcome": onTask.extend({
    status: z.enum(OUTCOMES),
    args: object,
    numbers: texts.optional(),
    differs: z.boolean(),
  }),
  "countersign.refused": onTask.extend({ attempted: text, reason: text }),
  "countersign.set_role": sent.extend({ participant: text, role: z.enum([...PERSON_ROLES, "agent"]) }),
  "countersign.remove_member": sent.extend({ participant: text }),
  "countersign.accept_invitation": sent,
  "countersign.create_key": onKey,
  "countersign.revoke_key": onKey,
  "countersign.set_policy": sent.extend({ rules: z.array(z.custom<Json>(isObject)) }),
  "countersign.stop": sent.extend({ reason: text }),
  "countersign.resume": sent,
  "countersign.share_memory": sent.extend({ memory: text, shared: z.boolean() }),
  "countersign.retire_memory": sent.extend({ memory: text, retired: z.boolean() }),
  "countersign.clear_alarm": sent.extend({ reason: text, alarm: text, abandoned: text.nullable() }),
};

/** The envelope in an entry, once it is known to have the shape that its method promises. */
export function readEnvelope(entry: Entry): Envelope {
  const envelope: Envelope = JSON.parse(entry.envelope);
  if (!Object.hasOwn(PARAMS, envelope.method)) {
    throw new Problem("invalid_input", "This verifier does not know its method. A newer one may.");
  }
  const issue = PARAMS[envelope.method].safeParse(envelope.params).error?.issues[0];
  if (!issue) return envelope;
  throw new Problem(
    "invalid_input",
    `${describePath(["params", ...issue.path.map(String)])}: ${issue.message}`,
  );
}
