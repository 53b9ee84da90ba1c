// The shapes in which a chain comes as a file: ours, and other CHAP coordinators'.
import { compareNumber } from "lossless-json";
import { canonicalize } from "@/lib/chap/canonical";
import type { Entry } from "@/lib/chap/link";
import { JsonStream } from "@/lib/json/stream";
import { isNumber, isObject, type Json, type JsonObject, mapLeaves, setMember } from "@/lib/json/value";
import { isProblem, Problem } from "@/lib/problem";
import { type Fault, fault } from "./verdict";

const ENTRY_LISTS = ["audit", "entries"];
/** Any other member is no evidence: it is read, to know that the file is whole, and dropped. */
const KEPT = new Set([
  ...["seq", "arrived", "envelope", "request", "outcome", "prev_hash", "recorded_by"],
  ...["chain_head", "evidence_head", "checkpoint", "verifier_key", "alarm", "partial", "receipt", "anchors"],
]);

export async function* decode(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  const read = (chunk?: Uint8Array): string => {
    // UTF-16 is what Windows PowerShell's `>` writes. No UTF-8 text starts with these bytes.
    const encoding = { 255: "utf-16le", 254: "utf-16be" }[chunk?.[0] ?? 0] ?? "utf-8";
    decoder ??= new TextDecoder(encoding, { fatal: true });
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new Problem("invalid_input", "The file is not UTF-8 text.");
    }
  };
  for await (const chunk of bytes) yield read(chunk);
  yield read();
}

/**
 * Hands over each entry in a JSON object, a JSON array or JSON Lines, and returns the members that stood
 * beside them. In an array or in lines, those are on the first entry.
 */
export async function readChainFile(
  bytes: AsyncIterable<Uint8Array>,
  onEntry: (entry: Json) => void,
): Promise<JsonObject> {
  const json = new JsonStream(decode(bytes));
  const members: JsonObject = {};
  let lists = 0;
  const readObject = (depth: number): Promise<void> =>
    json.eachMember(async (key) => {
      const next = await json.peek();
      // The answer to CHAP's `audit.read`, saved as it came.
      if (key === "result" && next === "{" && depth === 0) return readObject(1);
      if (KEPT.has(key)) return setMember(members, key, await json.value());
      if (next !== "[") return void (await json.value());
      if (!ENTRY_LISTS.includes(key)) return json.eachItem(() => {});
      if (++lists > 1) throw new Problem("invalid_input", "The file holds two lists of entries.");
      return json.eachItem(onEntry);
    });

  const first = await json.peek();
  let opening: Json | undefined;
  const onItem = (item: Json): void => {
    opening ??= item;
    onEntry(item);
  };
  if (first === "[") await json.eachItem(onItem);
  else if (first === "{") await readObject(0);
  else
    throw new Problem("invalid_input", first ? "The file is not JSON or JSON Lines." : "The file is empty.");

  if (lists === 0 && "seq" in members) {
    onEntry(members);
    while (await json.peek()) onEntry(await json.value());
  }
  if (await json.peek()) throw new Problem("invalid_input", "There is more text after the end of the JSON.");
  return isObject(opening) ? opening : members;
}

/** The entry as it was hashed, or why it cannot be one. `position` is the `seq` that it should have. */
export function toEntry(item: Json, position: number): Entry | Fault {
  const malformed = (why: string): Fault => fault("entry_malformed", position, `Entry ${position} ${why}`);
  if (!isObject(item)) return malformed("is not a JSON object.");
  const { seq, arrived, envelope, request, outcome, prev_hash, recorded_by } = item;
  // From CHAP 0.3 on, a refused call is logged as its request and its outcome.
  const refused = envelope === undefined && outcome !== undefined;
  const call = refused ? request : envelope;
  if (!isObject(call) || "request" in call || (!refused && (request ?? outcome ?? null) !== null)) {
    return malformed("holds neither one envelope nor one refused request.");
  }
  try {
    return {
      seq: isNumber(seq) ? Number(seq) : Number.NaN,
      arrived: textOf(arrived),
      envelope: canonicalText(refused ? { outcome, request: call } : call),
      prevHash: textOf(prev_hash),
      recordedBy: textOf(recorded_by),
    };
  } catch (error) {
    if (isProblem(error)) return malformed(`cannot have been hashed. ${error.message}`);
    throw error;
  }
}

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : "";
}

function canonicalText(value: JsonObject): string {
  try {
    return canonicalize(value);
  } catch {
    // Some tools write 100 back as 100.0. It is the same number, as 100.000000000000001 is not.
    const isWhole = (leaf: Json): boolean =>
      isNumber(leaf) &&
      Number.isSafeInteger(Number(leaf)) &&
      compareNumber(String(leaf), String(Number(leaf))) === 0;
    return canonicalize(mapLeaves(value, (leaf) => (isWhole(leaf) ? Number(leaf) : leaf)));
  }
}
