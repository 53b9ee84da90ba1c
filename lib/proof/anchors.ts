// The anchors that an export carries: earlier checkpoints that a transparency service has registered.
import { base64 } from "@scure/base";
import { isObject, type Json } from "@/lib/json/value";
import { isProblem, Problem } from "@/lib/problem";
import { BASE64_HASH, fromBase64, openCheckpoint } from "./checkpoint";
import type { Claims, Trust } from "./checks";
import { provesConsistency, type TreeHead } from "./merkle";
import { openReceipt } from "./scitt/receipt";
import { openStatement } from "./scitt/statement";
import { type Check, checked, countEntries, type Fault, fault, type Meaning } from "./verdict";

interface Anchor extends TreeHead {
  /** Leads to the export's checkpoint. With it, the anchors may stand anywhere in a file that is read once. */
  consistency: string[];
  issuedAt: string | null;
}

/** Undefined where the file has no anchors and the reader asked for none. */
export function checkAnchors(listed: Json | undefined, claims: Claims, trust: Trust): Check | undefined {
  const fail = (code: Fault["code"], reason: string) => checked("anchors", fault(code, null, reason), "");
  const items = listed ?? [];
  if (!Array.isArray(items)) return fail("anchor_invalid", "The anchors are not a list.");
  if (items.length === 0) {
    return trust.serviceKeys && fail("anchor_missing", "There is no anchor for the service to have signed.");
  }
  const key = trust.key ?? claims.key ?? "";
  const signed = openCheckpoint(claims.checkpoint ?? "", key);
  if (!signed)
    return fail("checkpoint_missing", "There is no signed checkpoint to hold the anchors against.");

  const anchors: Anchor[] = [];
  for (const item of items) {
    try {
      anchors.push(openAnchor(item, key, trust));
    } catch (error) {
      if (!isProblem(error)) throw error;
      return fail("anchor_invalid", `Anchor ${anchors.length + 1} of ${items.length}: ${error.message}`);
    }
  }
  const forked = anchors.find((anchor) => !provesConsistency(anchor.consistency, anchor, signed));
  if (forked) {
    const name = `the anchored checkpoint of ${countEntries(forked.size)}`;
    return fail("history_rewritten", `The chain is not shown to extend ${name}.`);
  }

  const { size, issuedAt } = anchors.reduce((longest, each) => (each.size > longest.size ? each : longest));
  const receipts = trust.serviceKeys
    ? `The service signed each receipt${issuedAt ? `, that one at ${issuedAt}` : ""}.`
    : "The receipts were not checked.";
  const reach = `The checkpoint extends each anchor (${anchors.length}), the longest of ${countEntries(size)}.`;
  return checked("anchors", undefined, `${reach} ${receipts}`);
}

/** What anchors that have passed their check add to a verdict. */
export function meaningOfAnchors({ serviceKeys }: Trust): Omit<Meaning, "summary"> {
  if (!serviceKeys) {
    return { proves: [], does_not_prove: ["That a service registered the anchors. That takes its key."] };
  }
  return {
    proves: ["The transparency service registered this history, as far as the longest anchor."],
    does_not_prove: ["That no other history was registered too. Only the service's log shows that."],
  };
}

function openAnchor(item: Json, key: string, { serviceKeys }: Trust): Anchor {
  const { checkpoint, statement, receipt, consistency } = isObject(item) ? item : {};
  const isHash = (hash: Json): hash is string => typeof hash === "string" && BASE64_HASH.test(hash);
  if (!Array.isArray(consistency) || !consistency.every(isHash)) throw malformed();
  const registered = bytesOf(statement);
  const note = openStatement(registered, key);
  const head = note === checkpoint && openCheckpoint(note, key);
  if (!head) throw new Problem("invalid_input", "The statement does not hold this checkpoint.");
  const { issuedAt = null } = serviceKeys ? openReceipt(bytesOf(receipt), registered, serviceKeys) : {};
  return { ...head, consistency: consistency.map(fromBase64), issuedAt };
}

function bytesOf(text: Json | undefined): Uint8Array {
  try {
    return base64.decode(text as string);
  } catch {
    throw malformed();
  }
}

function malformed(): Problem {
  return new Problem("invalid_input", "Its statement, receipt or consistency proof is not base 64.");
}
