import type { Problem, ProblemCode } from "@/lib/problem";

export const CODES = {
  parse: -32700,
  request: -32600,
  method: -32601,
  params: -32602,
  internal: -32603,
  notReviewable: -32010,
  notAuthorised: -32011,
  patchFailed: -32012,
  reviewOpen: -32014,
  cannotCancel: -32061,
  digestMismatch: -32074,
};

export interface RpcError {
  code: number;
  message: string;
  /** The code that the REST API gives the same refusal. */
  data?: { code: ProblemCode };
}

type Codes = Partial<Record<ProblemCode, number>>;

const USUAL: Codes = {
  forbidden: CODES.notAuthorised,
  stopped: CODES.notAuthorised,
  already_voted: CODES.notAuthorised,
  denied_by_rule: CODES.notAuthorised,
  not_editable: CODES.notAuthorised,
  not_pending: CODES.notReviewable,
  stale_digest: CODES.digestMismatch,
  patch_failed: CODES.patchFailed,
  too_large: CODES.request,
  too_deep: CODES.request,
  internal: CODES.internal,
  unavailable: CODES.internal,
};

const BY_METHOD: Record<string, Codes> = {
  "task.update": { not_pending: CODES.params },
  "task.complete": { not_pending: CODES.params },
  "escalate.raise": { not_pending: CODES.params },
  "control.cancel": { not_pending: CODES.cannotCancel },
  "review.request": { stale_digest: CODES.reviewOpen },
};

export function errorFor(method: string, { code, message }: Problem): RpcError {
  return { code: BY_METHOD[method]?.[code] ?? USUAL[code] ?? CODES.params, message, data: { code } };
}
