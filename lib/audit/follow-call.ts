import { showAsCall } from "@/lib/chap/content";
import type { Artefact, Call, Envelope } from "@/lib/chap/envelope";
import { applyPatch } from "@/lib/chap/patch";
import { callOf } from "@/lib/chap/task";
import type { Json } from "@/lib/json/value";

export interface ShownCall {
  kind: string;
  /** Made through the REST API, so that its content is always a call. */
  submitted: boolean;
  content: Json;
  call: Call;
}

/** What a task holds after one more of its entries. Unlike a replay it judges nothing, so it reads any chain. */
export function follow(before: ShownCall | undefined, { method, params }: Envelope): ShownCall | undefined {
  if (method === "task.create" || method === "countersign.create_successor") {
    return show({ kind: params.kind, submitted: "countersign" in params }, params.input);
  }
  if (!before) return undefined;
  if (method === "task.complete") return show(before, params.output);
  if (method === "review.request") return show(before, params.artefact);
  return method === "decide.override" ? show(before, applyPatch(before.content, params.diff)) : before;
}

function show({ kind, submitted }: Pick<ShownCall, "kind" | "submitted">, content: Json): ShownCall {
  return {
    kind,
    submitted,
    content,
    call: callOf(submitted ? (content as Artefact) : showAsCall(kind, content)),
  };
}
