import type { Denial } from "./calls.js";

/** Whichever of these is thrown, the call has not run. */
export class CountersignError extends Error {
  override readonly name = this.constructor.name;
}

/** What came back is not a clear answer to what was sent. */
export class BadAnswerError extends CountersignError {}

/** The server refused, and would refuse again. */
export class RefusedError extends CountersignError {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
  ) {
    super(`Countersign refused the request (${status} ${code}): ${detail}`);
  }
}

/** The call was denied, or closed before anyone decided it. */
export class DeniedError extends CountersignError {
  constructor(readonly denial: Denial) {
    super(denial.message);
  }
}
