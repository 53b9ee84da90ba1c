import type { Envelope } from "@/lib/chap/envelope";
import type { Entry } from "@/lib/chap/link";
import { decodeNumbers } from "@/lib/chap/numbers";
import type { Step } from "@/lib/chap/task";
import { type Change, diffJson } from "@/lib/json/diff";
import { type Json, type JsonObject, jsonEquals, stringifyJson } from "@/lib/json/value";
import { follow, type ShownCall } from "./follow-call";
import { ruleChanges } from "./rule-changes";
import { type Sentence, sentenceFor } from "./sentence";

/** One entry, as a reader wants to see it. */
export interface Chapter {
  seq: number;
  arrived: string;
  sentence: Sentence;
  args?: JsonObject;
  changes?: Change[];
  note?: Pick<Step, "rationale" | "tags" | "intentPreserved">;
  /** For an entry with no better telling: its params, or its very text if that makes no sense. */
  paramsJson?: string;
}

/** Tells a call's story from its entries alone, never from the review tables. */
export function tellStory(entries: readonly Entry[], earlierRules?: Entry): Chapter[] {
  let shown: ShownCall | undefined;

  const bodyOf = (envelope: Envelope): Partial<Chapter> => {
    const { method, params } = envelope;
    const before = shown?.call.args ?? {};
    shown = follow(shown, envelope);
    const { args = {}, result } = shown?.call ?? {};
    switch (method) {
      case "task.create":
      case "countersign.create_successor":
        return params.countersign ? {} : { args };
      case "task.complete":
        return { args };
      case "review.request":
        return { args: jsonEquals(args, before) ? undefined : args, note: noteOf(params.comment) };
      case "decide.approve":
      case "decide.reject":
        return { note: noteOf(params.comment, params.tags) };
      case "decide.override": {
        const note = noteOf(params.rationale, params.tags);
        if (result !== undefined) return { args: { result }, note };
        return {
          changes: diffJson(before, args),
          note: { ...note, intentPreserved: params.intent_preserved },
        };
      }
      case "countersign.claim":
        return {};
      case "countersign.outcome": {
        const ran = decodeNumbers<{ args: JsonObject; result?: Json }>(params);
        return {
          changes: params.differs ? diffJson(args, ran.args) : undefined,
          args: ran.result === undefined ? undefined : { result: ran.result },
        };
      }
      case "countersign.set_policy":
        return { changes: ruleChanges(earlierRules && JSON.parse(earlierRules.envelope), envelope) };
      default: {
        const {
          workspace: _workspace,
          from: _from,
          ts: _ts,
          task_id: _task,
          ...own
        } = decodeNumbers(params as JsonObject);
        if (typeof own.reason === "string") return { note: noteOf(own.reason) };
        return Object.keys(own).length > 0 ? { paramsJson: stringifyJson(own, 2) } : {};
      }
    }
  };

  return entries.map(({ seq, arrived, envelope }) => {
    const heading = { seq, arrived, sentence: sentenceFor(envelope, shown?.call.tool) };
    try {
      return { ...heading, ...bodyOf(JSON.parse(envelope)) };
    } catch {
      // It has been tampered with, which is just when an auditor most needs to see it.
      return { ...heading, paramsJson: envelope };
    }
  });
}

function noteOf(rationale: string | undefined, tags?: string[]): Chapter["note"] {
  return { rationale: rationale && String(rationale), tags: tags?.map(String) };
}
