// A COSE receipt: a service's signature over the root of its log, and the way from a statement to that root.
import { bytesToHex, concatBytes, hexToBytes } from "@noble/hashes/utils.js";
import { sha256 } from "#sha256";
import { Problem } from "@/lib/problem";
import { rootFromInclusion } from "../merkle";
import { CLAIM, HEADER, isBytes, memberOf, type PublicKey, readCbor, readSign1 } from "./cose";

const RFC9162_SHA256 = 1;
const INCLUSION_PROOFS = -1;
/** Each costs a signature check, and a receipt needs only one. */
const MAX_PROOFS = 4;

interface InclusionProof {
  size: number;
  index: number;
  path: string[];
}

/** Refuses a receipt unless one of the keys vouches for this statement. Gives the time in it, if any. */
export function openReceipt(
  receipt: Uint8Array,
  statement: Uint8Array,
  keys: readonly PublicKey[],
): { issuedAt: string | null } {
  const { header, unprotected, payload, isSignedBy } = readSign1(receipt, "receipt");
  if (header.get(HEADER.dataStructure) !== RFC9162_SHA256) {
    throw new Problem("invalid_input", "The receipt is not from an RFC 9162 SHA-256 log.");
  }
  const leaves = leavesFor(statement);
  const vouched = readProofs(memberOf(unprotected.get(HEADER.proofs), INCLUSION_PROOFS))
    .flatMap(({ size, index, path }) => leaves.map((leaf) => rootFromInclusion(path, index, leaf, size)))
    .filter((root) => root !== undefined)
    .filter((root) => payload === null || bytesToHex(payload) === root)
    .some((root) => keys.some((key) => isSignedBy(key, hexToBytes(root))));
  if (!vouched) {
    throw new Problem(
      "invalid_input",
      "The receipt is not for this statement, or was not signed with the service's key.",
    );
  }
  const seconds = memberOf(header.get(HEADER.claims), CLAIM.issuedAt);
  return { issuedAt: typeof seconds === "number" ? new Date(seconds * 1000).toJSON() : null };
}

/** Services differ on whether a log's entry is the statement or its digest. Either binds it. */
function leavesFor(statement: Uint8Array): string[] {
  const entries = [hexToBytes(sha256(statement)), statement];
  return entries.map((entry) => sha256(concatBytes(Uint8Array.of(0), entry)));
}

function readProofs(encoded: unknown): InclusionProof[] {
  const malformed = new Problem("invalid_input", "The receipt's inclusion proof is missing or malformed.");
  if (!Array.isArray(encoded) || encoded.length === 0 || encoded.length > MAX_PROOFS) throw malformed;
  return encoded.map(readCbor).map((proof) => {
    const [size, index, path] = Array.isArray(proof) && proof.length === 3 ? proof : [];
    const isPath = Array.isArray(path) && path.every((hash) => isBytes(hash) && hash.length === 32);
    if (!isPath || ![size, index].every(Number.isSafeInteger)) throw malformed;
    return { size, index, path: path.map((hash) => bytesToHex(hash)) };
  });
}
