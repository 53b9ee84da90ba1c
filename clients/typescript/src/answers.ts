// Reads the server's answers, and believes one only if every part of it agrees with what was sent.
import { isDeepStrictEqual } from "node:util";
import { isSafeNumber } from "lossless-json";
import { z } from "zod";
import type { Args, Decision, ToolCall } from "./calls.js";
import { BadAnswerError } from "./errors.js";
import { jsonIn } from "./http.js";

// Passed through untouched: zod's own records would drop a key named `__proto__`.
const args = z.custom<Args>((value) => typeof value === "object" && value !== null && !Array.isArray(value));

const review = z.object({
  id: z.string().regex(/^tsk_\w+$/),
  tool_name: z.string(),
  tool_call_id: z.string(),
  args,
  original_args: args.optional(),
  status: z.string(),
  url: z.string(),
});

const result = z.union([
  z.strictObject({ kind: z.literal("tool-approved"), override_args: args.optional() }),
  z.strictObject({ kind: z.literal("tool-denied"), message: z.string() }),
]);

const about = { id: z.string().regex(/^req_[\w-]+$/), reviews: z.array(review) };
const request = z.discriminatedUnion("status", [
  z.object({ ...about, status: z.literal("pending") }),
  z.object({
    ...about,
    status: z.literal("resolved"),
    results: z.object({
      approvals: z.record(z.string(), result),
      metadata: z.record(z.string(), z.object({ rationale: z.string().optional() })),
    }),
  }),
]);

const claimed = z.object({ id: z.string(), run: z.object({ status: z.literal("unknown") }) });

export interface Answer {
  id: string;
  urls: string[];
  decisions?: Decision[];
}

/** Calls go by their place in the list, which is also their `tool_call_id`. */
export function readRequest(text: string, calls: readonly ToolCall[]): Answer {
  const answer = request.safeParse(jsonIn(text)).data;
  ensure(answer, "it is not a request");
  const { id, reviews } = answer;
  const proposed = reviews.map((each) => [
    each.tool_call_id,
    each.tool_name,
    each.original_args ?? each.args,
  ]);
  ensure(
    isDeepStrictEqual(
      proposed,
      calls.map((call, i) => [`${i}`, call.tool, call.args]),
    ),
    "it is about other calls",
  );
  const urls = reviews.map(({ url }) => url);
  if (answer.status === "pending") return { id, urls };

  const rounded = numbersIn(text).find((number) => !isSafeNumber(number));
  ensure(!rounded, `a reviewer wrote ${rounded}, which JavaScript would round`);
  const { approvals, metadata } = answer.results;
  const decisions = reviews.map((each) =>
    decisionOn(each, approvals[each.tool_call_id], metadata[each.tool_call_id]?.rationale),
  );
  return { id, urls, decisions };
}

function decisionOn(
  { id: reviewId, status, tool_name, args, original_args }: z.output<typeof review>,
  verdict: z.output<typeof result> | undefined,
  rationale: string | undefined,
): Decision {
  ensure(verdict, "a call has no result");
  if (verdict.kind === "tool-denied") {
    const message =
      status === "denied" ? `The call was denied and not run. Reason: ${verdict.message}` : verdict.message;
    return { approved: false, reviewId, message };
  }
  const edited = verdict.override_args;
  const agrees = edited
    ? status === "edited" && isDeepStrictEqual(edited, args)
    : status === "approved" && !original_args;
  ensure(agrees, "a result contradicts its review");
  const note = `A reviewer edited your call to ${tool_name}. Its result is for ${JSON.stringify(args)}, not for the arguments you gave. Do not repeat the original call. Reason: ${rationale}`;
  return { approved: true, reviewId, args, ...(edited && { note }) };
}

export function checkClaim(text: string, reviewId: string): void {
  ensure(claimed.safeParse(jsonIn(text)).data?.id === reviewId, "it does not grant the claim");
}

function numbersIn(json: string): string[] {
  const outsideStrings = json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  return outsideStrings.match(/-?\d[\d.eE+-]*/g) ?? [];
}

function ensure(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new BadAnswerError(`Countersign's answer cannot be trusted: ${otherwise}.`);
}
