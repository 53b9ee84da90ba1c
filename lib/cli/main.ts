#!/usr/bin/env node
import { demoCommand } from "./demo";
import { serveCommand } from "./serve";

const USAGE = `Usage: countersign COMMAND

  serve    Migrate the database and serve the dashboard and the API
  demo     Serve a made-up workspace, from a database of its own

Settings come from the environment: see docs/settings.md.`;

const COMMANDS = new Map<string | undefined, (args: string[]) => Promise<number>>([
  ["serve", serveCommand],
  ["demo", demoCommand],
]);

async function main([name, ...args]: string[]): Promise<number> {
  const command = COMMANDS.get(name);
  if (command) return command(args);
  const asked = name === "--help" || name === "help";
  (asked ? console.log : console.error)(USAGE);
  return asked ? 0 : 2;
}

/** The innermost cause says most: drizzle, for one, wraps "connection refused" in the query that met it. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return "params" in error ? `The database failed: ${rootCause(error.cause)}` : error.message;
}

process.exit(
  await main(process.argv.slice(2)).catch((error: unknown) => {
    console.error(`countersign: ${rootCause(error)}`);
    return 1;
  }),
);
