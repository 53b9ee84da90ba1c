#!/usr/bin/env node
import { verifyCommand } from "./verify";

const USAGE = `Usage: countersign COMMAND

  serve
      Migrate the database and serve the dashboard and the API
  demo
      Serve a made-up workspace, from a database of its own
  verify FILE [--key VERIFIER_KEY] [--checkpoint FILE] [--scitt-key FILE] [--json]
      Verify an export, a receipt or a CHAP log, with no server
  backup FILE [--without-secret]
      Save the whole database as it stands, whether or not a server is running
  restore FILE [--lost-secret]
      Load a backup into a new database
  move
      Copy the embedded database to the Postgres server at DATABASE_URL, and retire it
  clear-alarm WORKSPACE --reason TEXT
      Accept a chain as it now is, after a restore from an older backup
  reset-password EMAIL
      Print a one-time link that lets a person back in to their account

Settings come from the environment: see docs/settings.md.`;

// The server's libraries load only for the commands that use them.
const COMMANDS = new Map<string | undefined, (args: string[]) => Promise<number>>([
  ["serve", async (args) => (await import("./serve")).serveCommand(args)],
  ["demo", async () => (await import("./demo")).demoCommand()],
  ["verify", verifyCommand],
  ["backup", async (args) => (await import("./backup")).backupCommand(args)],
  ["restore", async (args) => (await import("./restore")).restoreCommand(args)],
  ["move", async (args) => (await import("./move")).moveCommand(args)],
  ["clear-alarm", async (args) => (await import("./clear-alarm")).clearAlarmCommand(args)],
  ["reset-password", async (args) => (await import("./reset-password")).resetPasswordCommand(args)],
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
