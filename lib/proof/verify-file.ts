import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { isProblem, Problem } from "@/lib/problem";
import { checkAnchors, meaningOfAnchors } from "./anchors";
import { isVerifierKey, readCheckpoint } from "./checkpoint";
import { type Claims, judgeWalk, sizesOf, type Trust } from "./checks";
import { readChainFile, toEntry } from "./read-file";
import { Replay } from "./replay";
import { Resaving } from "./resaving";
import { KEY_FORMAT, readServiceKeys } from "./scitt/keys";
import { countEntries, type NoVerdict, type Verdict } from "./verdict";
import { verifyReceipt } from "./verify-receipt";
import { Walk } from "./walk";

/** A key and a checkpoint that the reader got earlier, as they were pasted or saved. */
export interface Given {
  key?: string;
  checkpoint?: string;
  /** The public key of the service that the chain is anchored at. */
  scittKey?: string;
}

/** Verifies an export, a receipt or another coordinator's log. The command line and the HTML file run this. */
export async function verifyFile(
  bytes: AsyncIterable<Uint8Array>,
  given: Given = {},
): Promise<Verdict | NoVerdict> {
  try {
    return await judgeFile(bytes, trustIn(given));
  } catch (error) {
    if (isProblem(error)) return { ok: false, status: "unreadable", reason: error.message };
    throw error;
  }
}

async function judgeFile(bytes: AsyncIterable<Uint8Array>, trust: Trust): Promise<Verdict | NoVerdict> {
  const begin = (foreign: boolean) =>
    new Walk({ foreign, marks: sizesOf(trust.checkpoints), replay: new Replay() });
  let walk = begin(false);
  let [count, linked] = [0, false];
  const resaving = new Resaving();
  const members = await readChainFile(bytes, (item) => {
    if (count === 0 && isObject(item) && !("recorded_by" in item)) walk = begin(true);
    linked ||= isObject(item) && typeof item.prev_hash === "string";
    const entry = toEntry(item, count++);
    walk.add(entry);
    if (!walk.foreign && "prevHash" in entry) resaving.add(entry);
  });
  const claims = claimsIn(members);

  if (members.partial === true) {
    const reason = `It holds ${countEntries(count)} that a filter picked, which cannot be verified without the rest. Verify a whole export, or a receipt.`;
    return { ok: false, status: "partial", reason };
  }
  if (members.receipt !== undefined) {
    if (count > 0) throw new Problem("invalid_input", "The file is both a receipt and a chain.");
    if (trust.serviceKeys)
      throw new Problem("invalid_input", "A call's receipt has no anchors. An export does.");
    return verifyReceipt(members.receipt, claims, trust);
  }
  if (!linked && claims.checkpoint === undefined) {
    const lack = count === 0 ? "no chain entries" : "no entries that are linked by hashes";
    throw new Problem("invalid_input", `The file holds ${lack}.`);
  }
  const anchors = checkAnchors(members.anchors, claims, trust);
  const verdict = judgeWalk(walk, claims, trust, { anchors });
  if (!verdict.ok) return { ...verdict, reason: verdict.reason + resaving.hintFor(verdict.first_bad_seq) };
  if (anchors) {
    const { proves, does_not_prove } = meaningOfAnchors(trust);
    verdict.proves.push(...proves);
    verdict.does_not_prove.push(...does_not_prove);
  }
  verdict.does_not_prove.push("Anything in the file outside its entries, such as a list of tasks.");
  return verdict;
}

function claimsIn(members: JsonObject): Claims {
  // A value of the wrong type must fail its check, not pass for one that is absent.
  const text = (value: Json | undefined): string | undefined =>
    value === undefined || value === null ? undefined : typeof value === "string" ? value : "";
  const { alarm } = members;
  const checkpoint = text(members.checkpoint);
  return {
    head: { hash: text(members.chain_head ?? members.evidence_head) },
    key: text(members.verifier_key),
    alarm: text(isObject(alarm) ? (alarm.reason ?? "") : alarm),
    ...(checkpoint !== undefined && { checkpoint }),
  };
}

export function trustIn({ key, checkpoint, scittKey }: Given): Trust {
  if (key !== undefined && !isVerifierKey(key.trim())) {
    throw new Problem(
      "invalid_input",
      "That is not a verifier key. One looks like countersign/wsp_…+1a2b3c4d+A….",
    );
  }
  // Editors and mail change line endings and drop the last one. The signature is over the original.
  const note = checkpoint === undefined ? undefined : `${checkpoint.trim().replace(/[ \t\r]+$/gm, "")}\n`;
  if (note !== undefined && !readCheckpoint(note)) {
    throw new Problem(
      "invalid_input",
      "That is not a checkpoint. One starts with a name, a size and a root hash.",
    );
  }
  const serviceKeys = scittKey === undefined ? undefined : readServiceKeys(scittKey);
  if (scittKey !== undefined && !serviceKeys) {
    throw new Problem("invalid_input", `That is not a service's key. One is ${KEY_FORMAT}.`);
  }
  return { key: key?.trim(), checkpoints: note === undefined ? [] : [note], serviceKeys };
}
