import { type Logger, pino } from "pino";
import { isProblem, Problem } from "@/lib/problem";
import { processWide } from "@/lib/process-wide";

// One level must hold for the pages too.
export const log: Logger = processWide("log", () =>
  pino(
    {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    pino.destination(2),
  ),
);

/** A database that is gone, silent, full or read-only: from Node, from postgres.js, and as SQLSTATEs. */
const OUTAGE = /^(E[A-Z]+$|EAI_|CONNECT|QUE(RY|UE)_TIMEOUT|08|25006|25P0[34]|28|3D|53|55P03|57|58)/;
/** The SQLSTATEs whose messages may hold a value: bad data, bad syntax, and whatever a function raises. */
const ABOUT_DATA = /^(22|42601|P0|XX)/;
/** An outage fails every request alike, so each kind is logged only this often. */
const OUTAGE_LOG_MS = 10_000;
const outagesLoggedAt = new Map<string, number>();

/** Logs what went wrong and where, and never the data that it went wrong on. */
export function logFault(thrown: unknown): { code?: string } {
  const fault = unwrap(thrown);
  if (!(fault instanceof Error)) {
    log.error({ type: typeof fault }, "Something other than an error was thrown");
    return {};
  }
  const code = "code" in fault && typeof fault.code === "string" ? fault.code : undefined;
  if (!code || !OUTAGE.test(code)) {
    log.error({ type: fault.name, code, stack: framesOf(fault) }, messageOf(fault, code));
  } else if (performance.now() - (outagesLoggedAt.get(code) ?? -Infinity) > OUTAGE_LOG_MS) {
    outagesLoggedAt.set(code, performance.now());
    log.error({ type: fault.name, code }, fault.message);
  }
  return { code };
}

/** What to tell the caller. A fault of ours is logged, and they learn only that it happened. */
export function asProblem(error: unknown): Problem {
  if (isProblem(error)) return error;
  return OUTAGE.test(logFault(error).code ?? "")
    ? new Problem("unavailable", "The database cannot be reached. Try again.")
    : new Problem("internal", "Something went wrong on the server. Its log has the cause.");
}

/** Next, Hono and better-auth print whole errors, with their queries' parameters. This logs them as ours. */
export function captureConsole(): void {
  for (const level of ["warn", "error"] as const) {
    console[level] = (...parts: unknown[]) => {
      const error = parts.find((part) => part instanceof Error);
      if (error) logFault(error);
      else if (typeof parts[0] === "string") log[level](withoutValues(parts[0]));
    };
  }
}

/** drizzle's wrapper quotes the query's parameters, and Node's for a host of many addresses says nothing. */
export function unwrap(thrown: unknown): unknown {
  if (thrown instanceof AggregateError) return unwrap(thrown.errors[0]);
  return thrown instanceof Error && "params" in thrown ? unwrap(thrown.cause) : thrown;
}

function messageOf({ name, message }: Error, code = ""): string {
  if (name === "PostgresError") return ABOUT_DATA.test(code) ? "The database refused a value" : message;
  // These repeat their input with no quotes around it.
  return name === "SyntaxError" || name === "Problem" ? "Some input was refused" : withoutValues(message);
}

/** Messages put values in quotes, or on later lines. */
function withoutValues(message: string): string {
  return message.trim().replace(/["'`\n].*/s, "…");
}

function framesOf({ stack = "", message }: Error): string[] {
  const lines = stack.replace(message, "").split("\n");
  return lines.filter((line) => line.startsWith("    at ")).map((line) => line.trim());
}
