import { contentOf, isCall } from "@/lib/chap/content";
import { decodeNumbers, encodeNumbers } from "@/lib/chap/numbers";
import { applyOperations, createPatch, type Operation } from "@/lib/chap/patch";
import type { Context } from "@/lib/context";
import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { findReview } from "@/lib/reviews/get-review";

/** For clients that pass a call's decimals on as they are: spells them as the chain does. */
export async function withExactNumbers(ctx: Context, params: JsonObject): Promise<JsonObject> {
  const encoded = { ...params };
  for (const name of ["input", "output", "artefact"]) {
    const content = params[name];
    if (content !== undefined && isCall(content) && !content.numbers) encoded[name] = encodeNumbers(content);
  }
  if (params.diff === undefined || typeof params.task_id !== "string") return encoded;

  const task = await findReview(ctx, params.task_id);
  const before = contentOf(task);
  if (!isCall(before) || task.state !== "review_requested") return encoded;
  const changed = applyOperations(decodeNumbers(before), params.diff as Operation[]);
  const after: Json = isObject(changed) ? encodeNumbers(changed) : changed;
  if (!before.numbers && !(isObject(after) && after.numbers)) return encoded;
  return { ...encoded, diff: createPatch(before, after) };
}
