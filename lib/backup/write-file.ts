import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync, rmSync } from "node:fs";
import { rename } from "node:fs/promises";
import path from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import { syncPath } from "@/lib/db/embedded/fsync";
import type { Backup } from "./format";

export function writeBackup(file: string, backup: Backup): Promise<void> {
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 1024 * 1024 });
  return createFile(file, (output) => pipeline(linesOf(backup), gzip, output));
}

async function* linesOf({ header, parts }: Backup): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  const line = (part: object | string): Buffer => {
    const bytes = Buffer.from(`${typeof part === "string" ? part : JSON.stringify(part)}\n`);
    hash.update(bytes);
    return bytes;
  };
  yield line(header);
  for await (const part of parts) yield line(part);
  yield line({ sha256: hash.copy().digest("hex") });
}

/** Makes a file that only its owner can read. It gets its name only when it is whole and on disk. */
export async function createFile(file: string, write: (output: Writable) => Promise<void>): Promise<void> {
  const draft = `${file}.${randomUUID().slice(0, 8)}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  process.once("exit", discard);
  try {
    await write(createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }));
    requireNewFile(file);
    await rename(draft, file);
    syncPath(path.dirname(file));
  } finally {
    process.off("exit", discard);
    discard();
  }
}

export function requireNewFile(file: string): void {
  if (existsSync(file)) throw new Error(`${file} already exists, and a backup replaces nothing.`);
  if (!existsSync(path.dirname(file))) throw new Error(`There is no directory ${path.dirname(file)}.`);
}
