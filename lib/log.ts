import { pino } from "pino";
import { isProblem, Problem } from "@/lib/problem";

export const log = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, pino.destination(2));

/** Lost or refused connections, from Node, from postgres.js, and as SQLSTATE classes 08, 53 and 57. */
const OUTAGE = /^(E[A-Z]+$|CONNECT|08|53|57)/;

export function logFault(thrown: unknown): { code?: string } {
  // drizzle's wrapper quotes the query's parameters, which hold tool arguments. Its cause does not.
  const fault = thrown instanceof Error && "params" in thrown ? thrown.cause : thrown;
  const { message, code, stack } = (fault ?? {}) as Partial<NodeJS.ErrnoException>;
  log.error({ code, stack }, message);
  return { code };
}

/** What to tell the caller. A fault of ours is logged, and they learn only that it happened. */
export function asProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  return OUTAGE.test(logFault(error).code ?? "")
    ? new Problem("unavailable", "The database cannot be reached. Try again.")
    : new Problem("internal", "Something went wrong on the server. Its log has the cause.");
}
