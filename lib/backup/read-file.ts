import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Backup, FORMAT, type Header, header, heading, VERSION } from "./format";

/** A page ends with the row that fills it, and no row comes near this, however it is escaped. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;
const OPENING = `{"format":"${FORMAT}",`;
const NOT_A_BACKUP = "is not a Countersign backup";
const TRUNCATED = "is cut short: it ends before its checksum";

const CAUSES: Record<string, string> = {
  ENOENT: "does not exist",
  EISDIR: "is a directory",
  EACCES: "may not be read by this user",
  Z_BUF_ERROR: TRUNCATED,
};

/** Reads the whole file once before it gives a row, so that damage is never taken for a database's error. */
export async function readBackup(file: string): Promise<Backup> {
  let found: Header | undefined;
  for await (const line of checkedLines(file)) found ??= parseHeader(file, line);
  if (!found) throw new Error(`${file} ${NOT_A_BACKUP}.`);
  return { header: found, parts: partsOf(file) };
}

function parseHeader(file: string, line: Buffer): Header {
  const version = Number(/^.{0,40}"version":(\d+)/.exec(line.toString())?.[1]);
  if (version > VERSION)
    throw new Error(`${file} is in format ${version}, from a newer release. Restore it with that one.`);
  try {
    return header.parse(JSON.parse(line.toString()));
  } catch {
    throw new Error(`${file} is corrupt: its header cannot be read.`);
  }
}

async function* partsOf(file: string): Backup["parts"] {
  for await (const line of checkedLines(file)) {
    if (startsWith(line, "[")) yield line.toString("utf8", 0, line.length - 1);
    else if (!startsWith(line, OPENING)) yield heading.parse(JSON.parse(line.toString()));
  }
}

/** Every line before the checksum. It ends without an error only if they match it. */
async function* checkedLines(file: string): AsyncGenerator<Buffer> {
  const hash = createHash("sha256");
  let [opened, closed] = [false, false];
  try {
    const gunzip = createGunzip({ chunkSize: 256 * 1024 });
    // Its errors come out of the loop.
    for await (const line of split(pipeline(createReadStream(file), gunzip, () => {}))) {
      if (!opened && !startsWith(line, OPENING)) throw new Error(NOT_A_BACKUP);
      if (closed) throw new Error("is corrupt: it goes on after its checksum");
      [opened, closed] = [true, startsWith(line, '{"sha256":')];
      if (!closed) {
        hash.update(line);
        yield line;
      } else if (!line.includes(hash.digest("hex")))
        throw new Error("is corrupt: it does not match its checksum");
    }
    if (!closed) throw new Error(opened ? TRUNCATED : NOT_A_BACKUP);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const unzipping = message === "incorrect header check" ? NOT_A_BACKUP : `is corrupt: ${message}`;
    const cause =
      code === "Z_DATA_ERROR" ? unzipping : code ? (CAUSES[code] ?? `cannot be read: ${message}`) : message;
    throw new Error(`${file} ${cause}.`);
  }
}

/** Each line with its newline. Not `readline`, which has no limit and may also break at U+2028. */
async function* split(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf("\n") + 1; end > 0; end = chunk.indexOf("\n") + 1) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
      [pieces, length, chunk] = [[], 0, chunk.subarray(end)];
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > MAX_LINE_BYTES) throw new Error(`${NOT_A_BACKUP}: it has a line of over 128 MiB`);
  }
}

function startsWith(line: Buffer, text: string): boolean {
  return line.toString("latin1", 0, text.length) === text;
}
