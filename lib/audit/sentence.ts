import { showAsCall } from "@/lib/chap/content";
import { type Envelope, nameOf, OPERATOR, POLICY } from "@/lib/chap/envelope";
import type { Operation } from "@/lib/chap/patch";
import { callOf } from "@/lib/chap/task";
import { stringifyJson } from "@/lib/json/value";

/** An entry in words: "sam@example.org" "edited" "transfer" "amount → 50". */
export interface Sentence {
  method: string;
  who: string;
  did: string;
  what?: string;
  detail?: string;
  tone?: "good" | "changed" | "bad";
}

type Predicate = Omit<Sentence, "method" | "who">;

const DETAIL_LENGTH = 200;

/** `tool` names the call that the entry is about, since most envelopes hold only its id. */
export function sentenceFor(envelopeText: string, tool = "a call"): Sentence {
  try {
    const envelope: Envelope = JSON.parse(envelopeText);
    const { detail, what, ...predicate } = predicateOf(envelope, tool);
    const [method, who] = [
      String(envelope.method),
      speakerOf(envelope.params.from, envelope.params.relayed_by),
    ];
    return {
      method,
      who,
      ...predicate,
      what: what && String(what),
      detail: detail?.slice(0, DETAIL_LENGTH).toWellFormed(),
    };
  } catch {
    // The page must still open on a chain that has been tampered with.
    return { method: "unreadable", who: "This entry", did: "cannot be read", tone: "bad" };
  }
}

/** Someone whom a relay names is never shown as if they had acted here. */
export function speakerOf(participant: string, relay?: string | null): string {
  if (relay) return `${nameOf(participant)} (relayed by ${nameOf(relay)})`;
  return participant === POLICY
    ? "The rules"
    : participant === OPERATOR
      ? "The operator"
      : nameOf(participant);
}

function predicateOf({ method, params }: Envelope, tool: string): Predicate {
  switch (method) {
    case "workspace.create":
      return { did: "created the workspace" };
    case "participant.join":
      return { did: "joined" };
    case "participant.leave":
      return { did: "left" };
    case "task.create":
    case "countersign.create_successor":
      return { did: "opened a task for", what: params.kind };
    case "task.update":
      return { did: "updated", what: tool, detail: params.state };
    case "escalate.raise":
      return { did: "escalated", what: tool, detail: params.reason };
    case "countersign.claim":
      return { did: "claimed the run of", what: tool };
    case "countersign.outcome":
      if (params.differs)
        return {
          did: "ran other arguments than were approved for",
          what: tool,
          detail: params.status,
          tone: "bad",
        };
      return { did: "ran", what: tool, detail: params.status };
    case "task.complete":
      return {
        did: "proposed",
        what: tool,
        detail: stringifyJson(callOf(showAsCall(tool, params.output)).args),
      };
    case "review.request":
      return { did: "asked for a review of", what: tool, detail: params.comment };
    case "decide.approve":
      return { did: "approved", what: tool, detail: params.comment, tone: "good" };
    case "decide.reject":
      return { did: "denied", what: tool, detail: params.comment, tone: "bad" };
    case "decide.override": {
      const did = params.diff.some(({ path }) => path.startsWith("/result")) ? "answered" : "edited";
      return { did, what: tool, detail: describePatch(params.diff), tone: "changed" };
    }
    case "abstain.declare":
      return { did: "abstained from", what: tool, detail: params.reason };
    case "control.cancel":
      return { did: params.from === POLICY ? "expired" : "withdrew", what: tool };
    case "countersign.refused":
      return {
        did: `was not allowed to ${params.attempted}`,
        what: tool,
        detail: params.reason,
        tone: "bad",
      };
    case "countersign.set_role":
      return { did: `gave the ${params.role} role to`, what: nameOf(params.participant) };
    case "countersign.remove_member":
      return { did: "removed", what: nameOf(params.participant) };
    case "countersign.accept_invitation":
      return { did: "took up an invitation" };
    case "countersign.create_key":
      return { did: `made a ${params.relay ? "relay key" : "key"} for`, what: nameOf(params.participant) };
    case "countersign.revoke_key":
      return { did: "revoked a key of", what: nameOf(params.participant) };
    case "countersign.set_policy":
      return { did: "changed the rules", detail: `${params.rules.length} in force`, tone: "changed" };
    case "countersign.stop":
      return { did: "stopped all releases", detail: params.reason, tone: "bad" };
    case "countersign.resume":
      return { did: "resumed releases" };
    case "countersign.share_memory":
      return { did: `${params.shared ? "shared" : "stopped sharing"} a memory`, detail: params.memory };
    case "countersign.retire_memory":
      return { did: `${params.retired ? "retired" : "brought back"} a memory`, detail: params.memory };
    case "countersign.clear_alarm":
      return { did: "cleared the alarm", detail: params.reason, tone: "bad" };
    default:
      return { did: "recorded", what: method };
  }
}

function describePatch(patch: Operation[]): string {
  return patch
    .filter(({ path }) => !path.startsWith("/numbers"))
    .map((operation) => {
      const place = operation.path.replace(/^\/(args\/)?/, "");
      if (!("value" in operation)) return `${place} removed`;
      // Unquoted, since a patch alone does not say which of its strings stand for numbers.
      const { value } = operation;
      return `${place} → ${typeof value === "string" ? value : JSON.stringify(value)}`;
    })
    .join(", ");
}
