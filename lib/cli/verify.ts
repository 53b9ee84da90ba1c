import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { decode } from "@/lib/proof/read-file";
import type { NoVerdict, Verdict } from "@/lib/proof/verdict";
import { verifyFile } from "@/lib/proof/verify-file";
import { report, withProgress } from "./verify-report";

const USAGE =
  "Usage: countersign verify FILE [--key VERIFIER_KEY] [--checkpoint FILE] [--scitt-key FILE] [--json]";
const OPTIONS = {
  key: { type: "string" },
  checkpoint: { type: "string" },
  "scitt-key": { type: "string" },
  json: { type: "boolean" },
} as const;
const EXIT_CODES = { verified: 0, broken: 1, unreadable: 2, partial: 2 };

export async function verifyCommand(args: string[]): Promise<number> {
  // Whatever goes wrong here must not exit with 1, which says that the chain is broken.
  const verdict = await verify(args).catch(
    (error: Error): NoVerdict => ({ ok: false, status: "unreadable", reason: error.message }),
  );
  const output = args.includes("--json") ? JSON.stringify(verdict) : report(verdict);
  await new Promise((flushed) => process.stdout.write(`${output}\n`, flushed));
  return EXIT_CODES[verdict.status];
}

async function verify(args: string[]): Promise<Verdict | NoVerdict> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [file] = positionals;
  if (!file || positionals.length > 1) throw new Error(USAGE);
  const [checkpoint, scittKey] = await Promise.all([values.checkpoint, values["scitt-key"]].map(readText));
  const size = file === "-" ? 0 : (await stat(file)).size;
  const bytes = file === "-" ? process.stdin : createReadStream(file);
  return verifyFile(process.stderr.isTTY && size > 0 ? withProgress(bytes, size) : bytes, {
    key: values.key,
    checkpoint,
    scittKey,
  });
}

async function readText(file: string | undefined): Promise<string | undefined> {
  return file === undefined ? undefined : text(decode(createReadStream(file)));
}
