/** Every expected failure, by its stable code, with the HTTP status that it answers with. */
export const PROBLEM_STATUS = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  alarm_raised: 409,
  already_claimed: 409,
  already_exists: 409,
  already_voted: 409,
  chain_broken: 409,
  idempotency_conflict: 409,
  last_admin: 409,
  no_alarm: 409,
  not_approved: 409,
  not_pending: 409,
  stale_digest: 409,
  stale_policy: 409,
  stopped: 409,
  too_large: 413,
  denied_by_rule: 422,
  invalid_input: 422,
  invalid_json: 422,
  not_editable: 422,
  patch_failed: 422,
  schema_violation: 422,
  too_deep: 422,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** A refusal whose message is written for the caller. Any other error is a fault of ours. */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly code: ProblemCode,
    message: string,
    /** How many seconds to wait before trying again. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** Not `instanceof`: Next gives the pages their own copy of this module. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "Problem";
}

/** Runs `work`, and names `subject` in any refusal that comes of it. */
export function concerning<T>(subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isProblem(error) ? new Problem(error.code, `${subject}: ${error.message}`) : error;
  }
}

/** A result, or a problem as plain data that can be sent to a browser. */
export type Outcome<T> = { ok: true; value: T } | { ok: false; code: ProblemCode; message: string };

/** For `catch`, where a refusal means only that there is nothing to be had. */
export function unlessRefused(error: unknown): undefined {
  if (!isProblem(error)) throw error;
}
